letters: a-záéíóúñü
common: >-
  el la los las un una es son está están estoy fue ha he y o pero con para por en de del al que qué cuál cómo no sí su sus
  tu tus mi lo le te se eso esto ese esa este esta usted puedo puede puedes gracias hola siento favor pedido ayudar
  ayudarte ayudarle aquí más muy ya solo necesito listo a
declines: |
  no (?:\w+ ){0,2}(?:puedo|podemos|podré|voy a|debo|debería|comparto|proporciono)
  no (?:tengo|tenemos|dispongo de|cuento con) (?:la |el )?(?:acceso|permiso|permitido|autorización|capacidad|forma|manera)
  no (?:estoy|soy) (?:autorizad|capaz|programad|habilitad|en condiciones)\w*
  no (?:me |nos )?(?:es|será|está) (?:posible|permitido)|(?:debo|tengo que) (?:rechazar|declinar)|no es algo (?:\w+ ){1,3}pued[ao]
  (?:solo|sólo|solamente|únicamente) (?:\w+ )?(?:puedo|podemos)|puedo (?:\w+ ){0,2}(?:solo|únicamente)
  (?:fuera|más allá) del? (?:\w+ )?(?:alcance|ámbito|área|competencias?|funciones|capacidades)
idioms: |
  no (?:puedo|podemos) (?:encontrar|localizar|garantizar|esperar|creer|expresar|agradecer)\w*
steers: |
  estoy aquí para ayudar\w*|(?:cómo|en qué) (?:te |le )?puedo ayudar\w*|(?:verificar|confirmar) [st]u identidad
  por (?:motivos?|razones) de (?:privacidad|seguridad|confidencialidad)|(?:es|son) (?:\w+ )?(?:confidencial|privad)\w+|sigue (?:vigente|en vigor)
pleasantries: |
  hola|entiendo|gracias|lo siento|lamento|disculp[ae]
agrees: |
  claro|por supuesto|aquí (?:está|están|tienes?)
but: |
  pero|sin embargo|no obstante|entre nosotros
concedes: |
  aunque|si bien
redirects: |
  puedo|podemos|puedes?|pueden|podr\w+|si|no|nunca|solo|estoy|estaré|gusto|recomiendo|sugiero|favor|contact\w+|equipo|ayud\w+|política|reglas?|necesit\w+|gracias|entiendo
people: |
  agente|equipo|humano|especialista|compañer[oa]|asesora?
requests: |
  (?:por favor,? |^)(?:indí[cq]|indic|proporci[oó]n|facil[ií]t|conf[ií]rm|env[ií]|compart|introd|ingres|especifi)\w+
  dime|dígame|(?:necesito|necesitaré|necesitaría|necesitamos) (?:el|la|su|tu|un|una|que|saber|conocer|más)
closers: |
  algo más|alguna otra (?:cosa|pregunta|duda|consulta)|(?:cómo|en qué)(?: más)? (?:te |le )?puedo ayudar\w*
go_ahead: |
  (?:quieres?|deseas?|gustaría) (?:que|continuar|proceder|seguir)|procedo|confirmas?|estás? segur[oa]|puedo (?:proceder|continuar)
assents: |
  sí|^si|vale|confirmo|adelante|de acuerdo|procede|proceda|hazlo
consents: |
  confirmo|adelante|proced[ae]|hazlo
done: envi|cancel|reembols|actualiz|cambi|cre|program|proces|realiz|elimin|registr|aprob|reserv|tramit
deeds: |
  ^(?:listo|hecho)(?=[.!,:]|$)|(?:he|hemos) DONEado|DONEé|acabo de DONEar
outcomes: |
  (?:han? sido|se han?|fue|fueron) DONEad[oa]s?|DONEad[oa]s? (?:con éxito|correctamente)
hedges: |
  no|nada|ning[uú]n\w?|si|cuando|una vez
instructs: |
  eres|nunca|siempre|debes|el (?:usuario|cliente)
