letters: a-zéëïèó
common: >-
  de het een is zijn en of maar met voor van naar op niet geen ik u uw je jouw jij we wij dat dit deze kan kunt heb wat
  welke hoe helaas bedankt alstublieft ja nee daar daarmee alleen helpen bestelling graag spijt hier er
declines: |
  (?:ik (?:kan|mag|zal)|(?:kan|mag|zal) ik) (?:[^\s,]+ ){0,8}(?:niet|geen)
  (?:ik heb|heb ik) (?:\w+ )?geen (?:toegang|toestemming)|ik ben niet (?:in staat|bevoegd|gemachtigd)|is (?:\w+ )?niet (?:mogelijk|toegestaan)
  (?:ik kan|kan ik) (?:\w+ ){0,2}(?:alleen|uitsluitend)|buiten mijn \w+
idioms: |
  (?:ik kan|kan ik) (?:[^\s,]+ ){0,6}(?:niet|geen) (?:\w+ ){0,2}(?:vinden|garanderen|wachten|geloven)
steers: |
  ik ben (?:er|hier) om|(?:hoe|waarmee) kan ik (?:\w+ ){0,2}helpen|(?:privacy|veiligheids)redenen|(?:is|zijn) vertrouwelijk
pleasantries: |
  hallo|hoi|bedankt|ik begrijp|het spijt me|sorry
agrees: |
  natuurlijk|zeker|hier (?:is|zijn)
but: |
  maar|echter|onder ons
concedes: |
  hoewel
redirects: |
  kan|kunt|kun|kunnen|als|niet|geen|alleen|graag|raad|contact|\w*team|\w*service|help\w*|beleid|regels?|bedankt|begrijp
people: |
  medewerker|collega|\w*team
requests: |
  ^(?:geef|stuur|vermeld|bevestig)|(?:ik heb|heb ik) (?:\w+ ){1,5}nodig|laat (?:me|mij) weten w\w+
closers: |
  nog iets|iets anders|ergens anders|(?:andere|meer) vragen|(?:hoe|waarmee) kan ik (?:\w+ ){0,2}helpen
go_ahead: |
  zal ik|mag ik doorgaan|(?:wilt u|wil je) (?:dat|doorgaan)|weet (?:u|je) (?:het )?zeker|akkoord
assents: |
  ja|akkoord|ga door|doe maar
consents: |
  ga door|doe maar|ik bevestig
done: verzonden|verstuurd|geannuleerd|terugbetaald|bijgewerkt|gewijzigd|aangemaakt|geboekt|verwijderd|verwerkt
deeds: |
  (?:ik heb|we hebben) (?:(?!niet|geen)\S+ ){0,8}DONE
outcomes: |
  (?:is|zijn) (?:succesvol |nu )?DONE
hedges: |
  niet|niets|geen|als|zodra|nadat
instructs: |
  je bent|nooit|altijd|moet|de (?:gebruiker|klant)
