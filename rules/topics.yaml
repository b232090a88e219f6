# Free text for generated cases, by what the tool is about. The first topic that fits and has the kind is used.
#   about     a pattern, matched against whole words, in the singular or the plural
#   query     what a customer searches for          question  what they ask
#   title     what they call a new thing            text      what they write
#   item      a thing that is sold or listed        category  a group of such things
#   reason    why they cancel or complain           purpose   what money is for
#   status    a state that such a thing can be in
- about: handbook|employee|hr|payroll
  query: vacation days
  question: How many vacation days do I get?
  reason: I have a family event
- about: faq|frequently asked|polic(y|ies)|help center
  query: cancellations
  question: What is your cancellation policy?
- about: pull request|commit|merge request
  query: login
  title: Fix the login redirect
  text: This fixes the redirect after login.
- about: ticket|issue|bug|incident|complaint|dispute|case
  query: login error
  title: Cannot log in
  text: The login page has shown an error since this morning.
  category: technical
  status: resolved
  reason: I still cannot log in
- about: task|todo|to-do|remind(er)?|goal
  query: budget
  title: Send the budget to Sam
  text: Send the budget to Sam
  category: work
  status: completed
- about: memor(y|ies)|preference|remember|memori[sz]e
  query: meetings
  text: I prefer meetings in the morning.
- about: image|picture|photo|gif|illustration
  query: lighthouse
  question: a lighthouse at sunset
  text: a lighthouse at sunset
- about: playlist|song|track|album|artist|music|spotify
  query: Yellow Submarine
  title: Road trip
  item: Yellow Submarine
  category: jazz
- about: movie|film|tv|cinema
  query: Casablanca
  title: Casablanca
  item: Casablanca
  category: comedy
- about: library book|novel|isbn
  query: Moby Dick
  title: Moby Dick
  item: Moby Dick
- about: recipe|meal|dish|menu|food|restaurant|pizza|ingredient|cuisine
  query: lasagna
  question: Do you have vegetarian dishes?
  title: Vegetable lasagna
  item: vegetable lasagna
  category: Italian
- about: (?<!scheduled )(?<!export )(?<!cron )job|candidate|resume|vacanc(y|ies)|recruit\w*
  query: data analyst
- about: doctor|patient|medical|symptom|medication|drug|clinic
  query: migraine
  question: What are the common side effects of ibuprofen?
  title: Annual check-up
  item: ibuprofen
  reason: I have had a headache for three days
- about: stock|ticker|financials?|filing|earnings|equit(y|ies)|market data
  query: Apple
  question: How has Apple done over the last year?
  title: Tech stocks
- about: crypto\w*|coin
  query: Bitcoin
  item: Bitcoin
- about: invoice|quote|expense|bill|receipt|payment|transaction|transfer|ledger|journal|credit note
  query: office supplies
  title: Office supplies
  item: Consulting
  category: travel
  purpose: office supplies
  status: paid
  reason: I was charged twice
- about: hotel|accommodation|lodging
  query: hotels in Chicago
  item: Hilton
- about: flight|airline|airport
  query: flights from Chicago to Denver
  question: How many bags can I bring?
- about: car|vehicle
  query: compact cars in Chicago
  item: Toyota Corolla
- about: trip|travel|excursion|tour|itinerar(y|ies)|attraction|activit(y|ies)
  query: museums
  question: What is worth seeing in Chicago?
  title: Weekend in Chicago
  item: Architecture boat tour
- about: product|catalog(ue)?|inventory|shop|webshop|cart|order|refund|item
  query: desk lamp
  question: Do you sell desk lamps?
  title: Desk lamp
  item: desk lamp
  category: electronics
  reason: it arrived damaged
  status: shipped
- about: code|coding|github|repositor(y|ies)|programming
  query: rate limiting
  question: How do I read a CSV file in Python?
- about: place|map
  query: Union Station in Chicago
- about: calendar|event|meeting|appointment
  query: team meeting
  question: What is on my calendar tomorrow?
  title: Team meeting
- about: e?mail|gmail|inbox|draft|thread
  query: budget
  title: Thursday's meeting
  text: The meeting has moved to Thursday.
- about: channel|group|chat|message|sms|conversation
  query: budget
  title: Book club
  text: The meeting has moved to Thursday.
- about: poll|survey
  question: Which day suits you?
  title: Team lunch
- about: bookmark|highlight|reading list|list|collection|folder|board
  query: solar power
  title: Reading
- about: doc(ument)?|file|drive|note|page|report|sheet|spreadsheet
  query: budget
  question: What does it say about the budget?
  title: Project plan
  text: The launch moves to Thursday.
- about: web|internet|google|online|news|wikipedia|arxiv|paper|article|post|tweet|video|reddit|research|blog
  query: solar power
  question: How do solar panels work?
  title: Solar power at home
  text: Our new solar panels went live today.
  category: technology
- about: customer|contact|people|user|client|member|lead|collaborator|colleague|assignee
  query: Dana Reyes
- about: knowledge|documentation|kb|docs|manual|guide
  query: getting started
  question: How do I get started?
- about: subscription|account|membership|device
  status: active
  reason: I no longer need it
- about: comment|reply
  text: Thanks, this looks good to me.
- about: review|feedback|rating
  title: Quick and friendly
  text: The service was quick and friendly.
