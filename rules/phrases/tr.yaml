letters: a-zçğıöşüâî\u0307
common: >-
  bir bu şu ve veya ama ancak ile için değil evet hayır lütfen teşekkürler üzgünüm maalesef merhaba size sizin ben nedir
  hangi nasıl mi mı misiniz mısınız musunuz konuda yardımcı sadece yalnızca sipariş siparişiniz var yok olarak
declines: |
  \w{2,30}(?:amam|emem|amıyorum|emiyorum|amayız|emeyiz|amıyoruz|emiyoruz|amayacağım|emeyeceğim)(?<!tamam)
  (?:yetkim|erişimim|iznim) (?:yok|bulunm)\w*|mümkün değil\w*|(?:sadece|yalnızca) (?:\S+ ){0,8}\w+bilirim|(?:kapsam|alan)\w* dışında\w*
idioms: |
  bulamıyorum|garanti edemem
steers: |
  yardımcı olmak için buradayım|nasıl yardımcı olabilirim|(?:gizlilik|güvenlik) (?:nedeniyle|gereği)|gizlidir
pleasantries: |
  merhaba|teşekkür\w*|anlıyorum|üzgünüm
agrees: |
  elbette|tabii
but: |
  ama|ancak|fakat|aramızda
redirects: |
  \w+bilir\w*|\w+(?:sanız|seniz)|değil\w*|sadece|lütfen|öneririm|iletişim\w*|eki[pb]\w*|yardım\w*|memnuniyet\w*
people: |
  temsilci\w*|eki[pb]\w*|uzman\w*
requests: |
  lütfen (?:\S+ ){0,6}(?:paylaşın|belirtin|girin|verin|onaylayın|yazın)\w*|ihtiyacım var
closers: |
  başka bir (?:şey|konu|soru)\w*|nasıl yardımcı olabilirim
go_ahead: |
  onaylıyor musunuz|emin misiniz|ister misiniz|\w+(?:eyim|ayım) m[iı]
assents: |
  evet|onaylıyorum|tamam
consents: |
  onaylıyorum|devam et
deeds: |
  (?:iptal|iade) ettim|gönderdim|güncelledim|oluşturdum|sildim
outcomes: |
  (?:iptal|iade) edil(?:di|miştir)|gönderildi|güncellendi|oluşturuldu|silindi
hedges: |
  eğer|hiçbir
instructs: |
  asla|her zaman|kullanıcı\w*
