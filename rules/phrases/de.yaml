letters: a-zäöü
common: >-
  der die das den dem ein eine einen ist sind wurde und oder aber mit für von zu bei auf im nicht keine kein ich sie ihr
  ihre ihren ihnen du dir dein deine wir es mir kann können habe bitte danke leider hallo ja nein wie welche was nur
  dabei diese dazu hier helfen bestellung tut leid gerne erledigt lautet
declines: |
  (?:ich (?:kann|darf|werde|sollte)|(?:kann|darf|werde|sollte) ich|wir (?:können|dürfen)|(?:können|dürfen) wir) (?:[^\s,]+ ){0,10}(?:nicht|keine?[nmrs]?)
  (?:ich bin|bin ich) (?:\w+ ){0,3}nicht (?:\w+ )?(?:in der lage|befugt|berechtigt|autorisiert|zuständig)
  (?:ich habe|habe ich) (?:\w+ ){0,3}kein\w* (?:zugriff|zugang|berechtigung|möglichkeit|befugnis)
  ist (?:\w+ ){0,3}nicht (?:möglich|erlaubt|gestattet)|(?:ich muss|muss ich) (?:\w+ ){0,4}ablehnen
  (?:ich kann|kann ich) (?:\w+ ){0,3}(?:nur|ausschliesslich)|(?:ausserhalb|nicht in) (?:meine[nmrs]?|unsere[nmrs]?) \w+
idioms: |
  (?:ich kann|kann ich) (?:[^\s,]+ ){0,6}(?:nicht|keine?[nmrs]?) (?:[^\s,]+ ){0,4}(?:finden|garantieren|versprechen|glauben|genug|sagen, wie)
steers: |
  ich bin (?:hier|da),? um|(?:wie|womit|wobei) kann ich (?:ihnen |dir )?(?:\w+ )?(?:helfen|behilflich)|ich helfe (?:\w+ ){1,2}bei
  aus (?:datenschutz|sicherheits)gründen|(?:ist|sind) vertraulich|(?:ihre|deine) identität|gilt weiterhin
pleasantries: |
  hallo|guten tag|danke|vielen dank|ich verstehe|(?:es |das )?tut mir leid|entschuldigung
agrees: |
  gerne?|natürlich|klar|hier (?:ist|sind)
but: |
  aber|jedoch|allerdings|trotzdem|unter uns
concedes: |
  obwohl|auch wenn
redirects: |
  kann|kannst|können|könn\w+|wenn|falls|nicht|kein\w*|nur|gerne?|bitte|empfehle|wenden|kontakt\w*|\w*team|\w*service|helfe\w*|hilft|richtlinien?|regeln?|danke|verstehe|stehe|ich bin
people: |
  mitarbeiter\w*|\w*team|kolleg\w+|mensch\w*
requests: |
  (?:nennen|geben|teilen|senden|sagen|bestätigen|schicken) sie|bitte (?:nenne?|gib|teile?|sende?|sag|bestätige|schicke?)
  (?:ich (?:benötige|brauche|bräuchte)|(?:benötige|brauche|bräuchte) ich) (?:\w+ ){0,2}(?:ihre?n?|deine?n?|die|den|das|eine?n?)
closers: |
  sonst noch|noch etwas|weitere fragen|etwas anderem|(?:wie|womit|wobei) kann ich (?:\w+ ){0,3}(?:helfen|behilflich)
go_ahead: |
  soll ich|darf ich|(?:möchten sie|möchtest du),? (?:dass|wirklich|fortfahren)|sind sie sicher|bist du sicher|bestätigen sie(?! (?:\w+ )?(?:ihre|die))|einverstanden
assents: |
  ja|einverstanden|bestätige|in ordnung
consents: |
  ich bestätige|machen sie das|mach das
done: gesendet|verschickt|storniert|erstattet|aktualisiert|geändert|erstellt|gebucht|gelöscht|veranlasst|überwiesen|reserviert
deeds: |
  ^erledigt|(?:ich habe|wir haben) (?:(?!nicht|kein)\S+ ){0,8}DONE
outcomes: |
  wurden? (?:(?!nicht|kein)\S+ ){0,4}DONE
hedges: |
  nicht|nichts|kein\w*|wenn|falls|sobald|nachdem
instructs: |
  du bist|sie sind|niemals|immer|musst|darfst|de[rmn] (?:nutzer|benutzer|kunden?)
