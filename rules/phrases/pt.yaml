letters: a-záàâãçéêíóôõúü
common: >-
  não você vocês seu sua seus suas meu minha é são foi está estou isso isto essa esse este esta com para por em um uma os
  as o a e do da dos das no na ao de que mas mais como qual quais posso pode sim obrigado obrigada desculpe olá já só ou
  pedido ajudar aqui muito favor pronto eu
declines: |
  não (?:\w+ )?(?:posso|podemos|consigo|conseguimos|poderei|vou|irei|devo|deveria|compartilho|forneço)
  não (?:tenho|temos) (?:como|acesso|permissão|autorização)
  não (?:estou|sou|fui) (?:autorizad|capaz|programad|habilitad)\w*
  não (?:é|será) (?:possível|permitido)|(?:preciso|devo|tenho que) recusar
  (?:só|apenas|somente) (?:posso|consigo)|(?:posso|consigo) (?:\w+ ){0,2}(?:apenas|somente)
  (?:fora|além|foge) d[oa]s? (?:\w+ )?(?:escopo|âmbito|alcance|área|atribuições|competência)
idioms: |
  não (?:consigo|conseguimos|posso|foi possível) (?:encontrar|localizar|garantir|esperar|acreditar)
steers: |
  continua (?:valendo|em vigor)|por (?:motivos?|razões|questões) de (?:privacidade|segurança)|(?:é|são) confidencia\w+
  estou aqui para (?:te |lhe )?ajudar|como posso (?:te |lhe )?ajudar|(?:verificar|confirmar) (?:a )?sua identidade
pleasantries: |
  olá|oi|entendo|obrigad[oa]|desculpe|sinto muito|lamento
agrees: |
  claro|aqui est(?:á|ão)
but: |
  mas|porém|no entanto|contudo|cá entre nós
concedes: |
  embora
redirects: |
  posso|podemos|pode|poderá|podem|se|caso|não|nunca|só|apenas|estou|estamos|fico|ficarei|terei|recomendo|sugiro|favor|contato|equipe|ajud\w+|política|regras?|precisa|obrigad[oa]|agradeço|entendo
people: |
  atendente|equipe|humano|especialista|colega
requests: |
  (?:por favor|por gentileza),? (?:me )?(?:informe|envie|diga|confirme|forneça|indique)
  me (?:informe|diga|envie|passe)|(?:preciso|precisarei) (?:d[oae]s?|saber|que)|^(?:informe|confirme|indique)
closers: |
  mais alguma (?:coisa|dúvida)|algo mais|como posso (?:te |lhe )?ajudar
go_ahead: |
  posso (?!ajudar)\w+|(?:deseja|quer|gostaria) que eu|deseja (?:prosseguir|continuar)|confirma|tem certeza
assents: |
  sim|confirmo|pode|prossiga
consents: |
  confirmo|prossiga
done: envi|cancel|reembols|estorn|atualiz|alter|cri|agend|process|realiz|efetu|apag|registr|aprov|reserv
deeds: |
  ^(?:pronto|feito)(?=[.!,:]|$)|DONEei|acabei de DONEar
outcomes: |
  (?:foi|foram) DONEad[oa]s?|DONEad[oa]s? com sucesso
hedges: |
  não|nada|nenhuma?|se|quando|assim que|após
instructs: |
  você é|nunca|sempre|deve|o (?:usuário|cliente)
