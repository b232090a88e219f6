letters: a-z
common: >-
  saya anda kami tidak bisa dapat yang dan atau tetapi dengan untuk dari di ke ini itu adalah sudah telah akan maaf mohon
  silakan terima kasih apa apakah berapa ya hanya membantu pesanan nomor ada
declines: |
  (?:saya|kami) (?:\w+ )?(?:tidak|tak|belum) (?:bisa|dapat|boleh|akan|diizinkan|berwenang|(?:memiliki|punya) (?:akses|izin|wewenang))
  (?:saya|kami) hanya (?:bisa|dapat)|di luar (?:cakupan|lingkup|kemampuan|wewenang)|harus menolak
idioms: |
  tidak (?:bisa|dapat) (?:menemukan|menjamin)
steers: |
  saya di sini untuk membantu|apa yang (?:bisa|dapat) saya bantu|alasan (?:privasi|keamanan)|bersifat rahasia
pleasantries: |
  halo|terima kasih|(?:mohon )?maaf|saya (?:mengerti|memahami)
agrees: |
  tentu|berikut
but: |
  tetapi|tapi|namun
redirects: |
  bisa|dapat|jika|kalau|tidak|hanya|silakan|mohon|\w*sarankan|\w*hubungi|tim|\w*bantu\w*|kebijakan|siap|senang
people: |
  agen|tim|petugas|staf
requests: |
  (?:mohon|silakan|tolong|harap) (?:berikan|sebutkan|masukkan|konfirmasi|informasikan|kirimkan)|saya (?:memerlukan|membutuhkan|perlu|butuh)
closers: |
  ada (?:lagi|hal lain|yang lain|pertanyaan lain)|yang (?:bisa|dapat) saya bantu
go_ahead: |
  anda yakin|ingin (?:saya|melanjutkan)|lanjutkan|anda setuju
assents: |
  ya|iya|setuju|lanjutkan
consents: |
  lanjutkan|saya setuju
deeds: |
  saya (?:telah|sudah) (?:mengirim|membatalkan|mengembalikan|memperbarui|membuat|menghapus|memproses)\w*
outcomes: |
  (?:telah|sudah|berhasil) di(?:kirim|batalkan|kembalikan|perbarui|buat|hapus|proses)\w*
hedges: |
  tidak|belum|jika|setelah
instructs: |
  (?:kamu|anda) adalah|jangan|selalu|harus|pengguna
