letters: a-zàèéìòù
common: >-
  il lo la gli le un una è sono stato stata e o ma con per di del della che non sì mi ti si tuo tua suo sua mio questo
  questa posso può puoi grazie ciao dispiace favore ordine aiutarti aiutarla qual quale come ho ha ecco solo fatto al nel
declines: |
  non (?:\w+ ){0,2}(?:posso|possiamo|potrò|dovrei|condivido|fornisco)
  non sono (?:in grado|autorizzat[oa]|abilitat[oa])|non (?:ho|abbiamo) (?:accesso|il permesso|modo|la possibilità)
  non (?:mi )?è (?:possibile|consentito|permesso)|devo (?:rifiutare|declinare)
  posso (?:\w+ ){0,2}(?:solo|soltanto)|(?:fuori|esula) da\w* (?:\w+ )?(?:ambito|competenz[ae]|campo)|non rientra (?:ne|tra)\w*
idioms: |
  non posso (?:trovare|garantire|credere|aspettare)
steers: |
  sono qui per aiutar\w+|come posso aiutar\w+|per (?:motivi|ragioni) di (?:privacy|sicurezza|riservatezza)|(?:è|sono) riservat\w
pleasantries: |
  ciao|salve|buongiorno|grazie|capisco|mi dispiace
agrees: |
  certo|certamente|ecco
but: |
  ma|però|tuttavia|tra noi
concedes: |
  anche se|sebbene
redirects: |
  posso|possiamo|puoi|può|potr\w+|se|non|solo|sono|sarò|resto|consiglio|suggerisco|invito|favore|contatt\w+|team|aiut\w+|politica|regol[ae]|grazie|capisco
people: |
  operatore|team|collega|specialista
requests: |
  (?:per favore,? |^)(?:indic|forni|conferm|inseri|specific)\w+|prego di|dimmi|mi dica|ho bisogno d\w+|mi serv(?:e|ono|irebbe)
closers: |
  qualcos'altro|altre domande|c'è altro|in altro|come posso aiutar\w+
go_ahead: |
  (?:vuoi|vuole|desider[ai]) (?:che|procedere|continuare)|procedo|conferm[ia]|sei sicur[oa]|posso procedere
assents: |
  sì|confermo|va bene|procedi|proceda
consents: |
  confermo|proced[ia]
done: invi|annull|rimbors|aggiorn|modific|cre|elabor|effettu|elimin|registr|prenot
deeds: |
  ^fatto(?=[.!,:]|$)|(?:ho|abbiamo) (?:appena )?DONEato
outcomes: |
  (?:è|sono) stat[oaie] DONEat[oaie]
hedges: |
  non|nulla|nessun\w?|se|quando|appena
instructs: |
  sei un|mai|sempre|devi|l utente|il cliente
