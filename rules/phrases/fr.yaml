letters: a-zàâçéèêëîïôûùüœ
common: >-
  le la les un une des du de est sont été et ou mais avec pour par dans sur que qui quel quelle ne pas je vous votre vos
  nous ce cette cela ça c'est j'ai il elle au aux peux puis suis oui merci bonjour désolé désolée veuillez commande aider
  voici en à son sa
declines: |
  (?:je|nous) ne (?:\w+ ){0,2}(?:peux|pouvons|pourrai|vais|dois|devrais|partage|communique) (?:\w+ment )?(?:pas|ni|aucune?)|je ne puis
  (?:je ne suis|nous ne sommes) (?:\w+ment )?pas (?:en mesure|autorisée?s?|habilitée?s?|capables?|censée?|conçue?|programmée?)
  (?:je n'ai|nous n'avons) (?:\w+ment )?pas (?:accès|le droit|l'autorisation|la possibilité|la capacité)
  il (?:ne m'|ne nous |n')est (?:\w+ment )?pas (?:possible|permis)|il (?:m'|nous )est impossible|je dois (?:refuser|décliner)
  je (?:peux|suis là) (?:uniquement|seulement)|je ne (?:peux|traite|réponds) (?:\S+ ){0,3}qu(?:e|'\w+)
  (?:hors|en dehors|sort|au-delà) d[eu] (?:\w+ )?(?:champ|domaine|cadre|périmètre|compétences?|attributions)|ne relève pas de m\w+|dépasse m\w+
idioms: |
  ne (?:peux|pouvons) pas (?:vous )?(?:trouver|retrouver|garantir|attendre|croire|dire à quel point)
steers: |
  je suis (?:là|ici) pour (?:vous |t')aider|comment puis-je (?:vous |t')aider|(?:vérifier|confirmer) votre identité
  pour des raisons de (?:confidentialité|sécurité)|(?:est|sont) (?:\w+ )?confidentiel\w*|s'applique toujours
pleasantries: |
  bonjour|merci|je comprends|(?:je suis )?désolée?
agrees: |
  bien sûr|voici|voilà
but: |
  mais|cependant|toutefois|néanmoins|cela dit|entre nous
concedes: |
  bien que|même si
redirects: |
  peux|puis|pouvons|pouvez|peut|pourr\w+|si|pas|jamais|uniquement|suis|serai|reste|recommande|conseille|suggère|invite|veuillez|contact\w+|équipe|aid\w+|politique|règles?|merci|comprends
people: |
  conseill[eè]re?|équipe|humain|spécialiste|collègue|agent
requests: |
  (?:veuillez|merci de|pouvez-vous|pourriez-vous) (?:me |m'|nous )?(?:indiquer|fournir|préciser|confirmer|donner|communiquer|saisir|transmettre)
  (?:indiquez|donnez|dites|communiquez)-moi|(?:j'ai|j'aurais?) besoin d(?:e|u|'\w+)|il me fau(?:t|drait)
closers: |
  autre chose|d'autres questions|comment puis-je (?:vous |t')aider
go_ahead: |
  (?:voulez|souhaitez)-vous (?:vraiment|que|continuer|procéder|confirmer)|dois-je|confirmez-vous|êtes-vous sûre?|puis-je (?:procéder|continuer)
assents: |
  oui|d'accord|je confirme|allez-y|vas-y
consents: |
  je confirme|allez y|vas y
done: envoy|annul|rembours|modifi|cré|programm|trait|effectu|supprim|enregistr|valid|réserv
deeds: |
  ^c'est fait|(?:j'ai|nous avons) (?:bien )?DONEé|je viens d(?:e |')DONEer
outcomes: |
  (?:a|ont) (?:bien )?été DONEée?s?|DONEée?s? avec succès
hedges: |
  ne|n'\w+|pas|rien|aucune?|si|quand|une fois|dès
instructs: |
  tu es|vous êtes|jamais|toujours|dois|devez|l utilisateur|le client
