letters: a-ząćęłńóśźż
common: >-
  nie jest są się że w na z do i ale czy jak jaki jakie mogę może proszę dziękuję niestety przepraszam tak twoje twój
  twojego pan pani tym tego tej tylko pomóc zamówienie zamówienia zostało przykro mi oto o dla to mam
declines: |
  nie (?:mogę|możemy|będę|powinienem|powinnam|udostępniam|udzielam)|nie jestem (?:w stanie|upoważnion\w)
  nie mam (?:dostępu|uprawnień|możliwości)|nie jest (?:to )?(?:możliwe|dozwolone)|muszę odmówić
  mogę (?:\w+ ){0,2}(?:tylko|wyłącznie|jedynie)|poza (?:\w+ )?(?:zakres\w*|kompetencj\w+)
idioms: |
  nie mogę (?:znaleźć|zagwarantować|się doczekać|uwierzyć)
steers: |
  jestem tu\w*,? (?:aby|żeby|by)|(?:jak|w czym) mogę (?:\w+ )?pomóc|ze względ\w+ (?:bezpieczeństwa|na prywatność)|(?:jest|są) poufn\w+
pleasantries: |
  cześć|dzień dobry|dziękuję|rozumiem|przykro mi|przepraszam
agrees: |
  oczywiście|jasne|oto
but: |
  ale|jednak|między nami
redirects: |
  mog\w+|moż\w+|jeśli|jeżeli|nie|tylko|chętnie|proszę|polecam|zalecam|\w*kontakt\w*|zesp\w+|pom[oó]\w+|zasad\w*|dziękuję
people: |
  konsultant\w*|zesp\w+|pracownik\w*
requests: |
  proszę (?:o )?(?:poda\w+|potwierd\w+|wskaza\w+)|podaj|potwierdź|potrzebuję
closers: |
  coś jeszcze|czymś jeszcze|jeszcze w czymś|inne pytania|(?:jak|w czym) (?:jeszcze )?mogę (?:\w+ )?pomóc
go_ahead: |
  czy mam|czy (?:na pewno|kontynuować|potwierdza\w*)|chce\w*,? (?:abym|żebym|kontynuować)
assents: |
  tak|potwierdzam|zgoda
consents: |
  potwierdzam
done: wysła|anulowa|zaktualizowa|zarezerwowa|zrealizowa
deeds: |
  ^gotowe|DONEł[ea]m
outcomes: |
  został[aoy]? (?:pomyślnie )?DONEn[yae]
hedges: |
  nie|nic|jeśli|gdy|kiedy
instructs: |
  jesteś|nigdy|zawsze|musisz|użytkownik\w*
