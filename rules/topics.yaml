# Free text for generated cases, by what the tool is about, and else by its agent's trade. The first that fits and has the kind is used.
#   about     a pattern, matched against whole words, in the singular or the plural
#   query     what a customer searches for          question  what they ask
#   title     what they call a new thing            text      what they write
#   item      a thing that is sold or listed        category  a group of such things
#   reason    why they cancel or complain           purpose   what money is for
#   status    a state that such a thing can be in   subject   what they have made for them
#   errand    a task that they hand over
#   values    for parameters, by how their names end
#   file      of a trade: the files that it works on
#   is_broad  of a trade: many others share its words, and come before it
#   in_any_trade  the kinds for which the trade's words come before this topic's
topics:
  - about: solana|mint|spl
    values: &on_solana
      symbol|ticker: [SOL, USDC]
      (?<!email )(?<!ip )address|mint|wallet: [Examp1eWa11etAddress1111111111111111111111, Examp1eWa11etAddress2222222222222222222222]
  - about: confirmation
    text: This is confirmed. Thank you!
  - about: crypto\w*|coin|token|mint|nft|wallet|blockchain|on-?chain|solana|ethereum|usdc|defi|dex|erc-?20|staking
    query: Bitcoin
    item: Bitcoin
    values: &on_a_chain
      symbol|ticker: [ETH, USDC]
      asset|crypto(currency)?|coin id: [bitcoin, ethereum]
      chain( name)?|network: [Ethereum]
      (?<!email )(?<!ip )address|mint|wallet: ["0x4f2a9c1b4f2a9c1b4f2a9c1b4f2a9c1b4f2a9c1b", "0xb81d3e70b81d3e70b81d3e70b81d3e70b81d3e70"]
  - about: fixture|football|soccer|league|sport
    query: Arsenal
    values: {team( name)?: [Arsenal, Chelsea]}
  - about: spreadsheet|worksheet|workbook|excel|cell|a1 notation
    query: revenue
    title: Budget
    values: {range: ["A1:C10", "E1:G10"], cell: [B2], sheet: [Budget], formula: ["=SUM(B2:B10)"]}
  - about: kubernetes|kubectl|pod|openshift|helm|aws|azure|gcp|cloud
    query: checkout-api
    values: {region: [us-east-1], kind|resource type: [deployment], (resource|service|job|release|workload|function|app)( name)?: [checkout-api]}
  - about: smart home|light|lamp|thermostat|speaker|appliance
    values: &at_home
      room( name)?|area|location|zone: [the kitchen, the bedroom]
      device( name)?: [Desk lamp]
      door( name)?: [Front door]
  - about: log|trace|alert|metric|error
    query: timeout
    title: High error rate
    values: {metric( name)?: [CPU usage]}
  - about: amenit(y|ies)|nearby|place|map|poi|local business
    query: coffee shops
    question: Where is the nearest coffee shop to Union Station in Chicago?
  - about: skill|playbook|runbook|workflow|procedure|template|automation
    query: onboarding
    title: weekly-report
  - about: journal|diary|mood
    text: Today went better than expected.
  - about: activit(y|ies)
    in_any_trade: [query, question, title, text]
    query: museums
    title: Call with Sam
    item: Reading
  - about: promotion(al)?|marketing|campaign|newsletter
    title: Spring sale
    text: Everything is 20% off this weekend.
  - about: onboarding
    title: Set up laptop
  - about: notification
    title: Report ready
    text: The report is ready.
  - about: rule|filter
    title: Newsletters
  - about: course|lesson|quiz|flashcard|lecture|tutorial
    query: algebra
    title: Algebra basics
    subject: algebra
  - about: workout|exercise|fitness|habit
    query: running
    title: Morning run
    text: a 5 km run this morning
    values: {exercise( name)?: [Bench press, Squat]}
  - about: propert(y|ies)|listing|apartment|real estate
    query: two-bedroom apartments
  - about: deal|opportunit(y|ies)|compan(y|ies)|organi[sz]ation|vendor|supplier|merchant
    query: Acme
    title: Acme renewal
  - about: diagram|flowchart
    subject: the checkout flow
  - about: joke|poem|story|essay|press release|podcast|slide|presentation|deck
    query: solar power
    title: Solar power at home
    subject: solar power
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
  - about: ticket|issue|bug|incident|case|work item
    query: login error
    title: Cannot log in
    text: The login page has shown an error since this morning.
    category: technical
    status: resolved
    reason: I still cannot log in
  - about: complaint|dispute|claim
    text: I was charged twice.
    reason: I was charged twice
  - about: goal
    in_any_trade: [title]
    title: Run a marathon
  - about: gift
    text: Happy birthday!
  - about: task|todo|to-do|remind(er)?
    in_any_trade: [query, question]
    query: budget
    title: Follow up with Sam
    text: Follow up with Sam
    item: Buy milk
    category: work
    status: completed
  - about: memor(y|ies)|preference|remember|memori[sz]e|fact
    in_any_trade: [query, question, title, text]
    query: meetings
    title: Meeting times
    text: I prefer meetings in the morning.
    values: {key: [favorite color], value: [blue]}
  - about: image|picture|photo|gif|illustration
    query: lighthouse
    subject: a lighthouse at sunset
  - about: playlist|song|track|album|artist|music|spotify
    query: Yellow Submarine
    title: Road trip
    item: Yellow Submarine
    category: jazz
    values: {genre|tag: [jazz]}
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
    query: vegetarian
    question: Do you have vegetarian dishes?
    title: Vegetable lasagna
    item: vegetable lasagna
    text: vegetable lasagna and a salad
    values: {meal|food: [vegetable lasagna], preference: [vegetarian]}
    category: Italian
  - about: (?<!scheduled )(?<!export )(?<!cron )job|candidate|resume|vacanc(y|ies)|recruit\w*
    in_any_trade: [query]
    query: data analyst
  - about: (clinic|business|store|company|restaurant|hotel) info\w*
    query: opening hours
    question: What are your opening hours?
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
  - about: invoice|quote|expense|bill|receipt|payment|transaction|transfer|ledger|manual journal|credit note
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
    query: Toyota Corolla
    item: Toyota Corolla
  - about: trip|travel|excursion|tour|itinerar(y|ies)|attraction
    query: museums
    question: What is worth seeing in Chicago?
    title: Weekend in Chicago
    item: Architecture boat tour
  - about: product|inventory|shop|webshop|cart|order|refund
    in_any_trade: [item, title, category]
    query: gift set
    question: Do you sell gift sets?
    title: Gift set
    item: gift set
    category: accessories
    reason: it arrived damaged
    status: shipped
    values: {handle: [gift-set]}
  - about: symbol|definition
    query: parse_config
  - about: code|coding|github|repositor(y|ies)|programming
    errand: Add rate limiting to the login route
    query: rate limiting
    question: How do I read a CSV file in Python?
    title: Add rate limiting
    text: Add rate limiting to the login route.
  - about: calendar|event|meeting|appointment
    query: team meeting
    question: What is on my calendar tomorrow?
    title: Team meeting
  - about: e?mail|gmail|inbox|draft|thread
    query: budget
    title: Following up
    text: Thanks, I will get back to you tomorrow.
  - about: channel|group|chat|message|sms|conversation
    query: budget
    title: Book club
    text: Thanks, I will get back to you tomorrow.
  - about: poll|survey
    question: Which day suits you?
    title: Team lunch
  - about: bookmark|highlight|reading list|list|collection|folder|board
    in_any_trade: [query, question, title, text]
    query: solar power
    title: Reading
  - about: doc(ument)?|file|drive|note|page|report|sheet|spreadsheet
    in_any_trade: [query, question, title, text]
    query: budget
    title: Project plan
    text: Review this again on Thursday.
  - about: web|internet|google|online|news|wikipedia|arxiv|paper|article|post|tweet|video|reddit|research|blog|browser|browsing
    errand: Find recent news about solar power
    in_any_trade: [query, question, title, text]
    query: solar power
    question: How do solar panels work?
    title: Solar power at home
    text: Our new solar panels went live today.
    subject: solar power
    category: technology
  - about: customer|contact|people|user(?!'|’| (asks|wants|needs))|client|member|lead|collaborator|colleague|assignee
    query: Dana Reyes
  - about: knowledge|documentation|kb|docs|manual|guide
    in_any_trade: [query, question, title, text]
    query: getting started
    question: How do I get started?
    title: Opening hours
    text: We are open from 9 am to 5 pm on weekdays.
  - about: subscription|account|membership|device
    status: active
    reason: I no longer need it
  - about: comment|reply
    text: Thanks, this looks good to me.
  - about: review|feedback|rating
    query: waiting time
    title: Quick and friendly
    text: The service was quick and friendly.
  - about: item
    in_any_trade: [query, question, title, item, category, reason]
    query: gift set
    title: Gift set
    item: gift set
    category: accessories
trades:
  - about: solana|sol|mint|jupiter|pump\.?fun
    query: Bonk
    values: *on_solana
  - about: crypto\w*|coin|mint|nft|wallet|blockchain|on-?chain|solana|ethereum|defi|dex|staking|apy|tvl|swap
    is_broad: true
    query: staking rewards
    question: How do staking rewards work?
    text: I prefer stablecoins for savings.
    values: *on_a_chain
  - about: code|codebase|coding|repo(sitory)?|git|commit|shell|bash|director(y|ies)|grep|lint|diff|compile|terminal|programming|debug
    query: rate limiting
    question: How does the login route check passwords?
    title: Add rate limiting
    text: The login route needs rate limiting.
    file: [src/main.py, src/app.py]
  - about: stock|ticker|equit(y|ies)|filing|earnings|portfolio|trading|market
    query: Apple earnings
    question: How has Apple done over the last year?
    title: Tech stocks
    text: I prefer dividend stocks.
  - about: bank(ing)?|loan|credit (card|score)|account balance
    query: late fees
    question: What is the fee for a late payment?
    title: Emergency fund
    text: I was charged twice.
    values: {branch( name)?: [Downtown]}
  - about: budget|spending|transaction|expense|income|debt|savings|bank|net worth|financ(e|ial)|invoice|payment
    is_broad: true
    query: groceries
    question: How much did I spend on groceries last month?
    title: Emergency fund
    text: I am saving for a house deposit.
    category: groceries
    values: {pattern|merchant( name)?: [Starbucks]}
  - about: kubernetes|cluster|pod|incident|alert|deployment|aws|runbook|monitoring|metric|server
    query: high latency
    question: Why is checkout-api slow?
    title: High latency on checkout-api
    text: Latency on checkout-api doubled after the last deploy.
    values: {service( name)?: [checkout-api], region: [us-east-1]}
  - about: deal|lead|crm|pipeline|prospect|opportunit(y|ies)|sales
    query: Acme
    title: Call Acme about the renewal
    text: Acme wants a quote by Friday.
    values: {stage( name)?: [Negotiation]}
  - about: workout|exercise|fitness
    query: bench press
    question: What is my best bench press?
    title: Leg day
    text: I have a sore left knee.
  - about: patient|clinic|medical|medication|symptom|health|doctor|biomarker
    query: blood pressure
    question: What is a healthy blood pressure?
    title: Blood pressure check
    text: I am allergic to penicillin.
    reason: I have had a headache for three days
    values: {department( name)?: [Cardiology], patient (status|type): [new]}
  - about: appointment|booking|reservation|slot|availability
    is_broad: true
    query: opening hours
    question: What are your opening hours?
    values: {service( name| type)?: [consultation], branch: [Downtown]}
  - about: product|cart|refund|shipping|store|shop|checkout|inventory
    is_broad: true
    query: return policy
    question: What is your return policy?
    item: gift set
    category: accessories
  - about: flight|hotel|trip|travel|itinerar(y|ies)|airline
    query: baggage allowance
    question: How many bags can I bring?
    title: Weekend in Chicago
    text: I prefer window seats.
    values: {preference|interest: [museums], (?<!flight )price|price per night: [200]}
  - about: propert(y|ies)|listing|real estate|rental|mortgage|apartment|neighbou?rhood
    query: pet policy
    text: I am looking for a two-bedroom apartment with a balcony.
    values: {price|budget|offer( amount)?: [450000, 600000], deposit: [20000]}
  - about: employee|hr|payroll|leave|onboarding|attendance
    query: parental leave
    question: How many vacation days do I get?
    title: Set up laptop
    item: laptop
    category: IT
    text: Dana starts on Monday.
    reason: I have a family event
    values: {leave type: [vacation]}
  - about: smart (home|light|door|lock)|light|thermostat|appliance|vacuum|blinds
    values: *at_home
  - about: course|student|homework|lesson|quiz|grade
    query: algebra
    title: Week 1 reading
    text: The essay is due on Friday.
  - about: wedding|bride|groom|rsvp|venue|catering|bridal|guest
    query: florists
    title: Book the florist
    text: We want an outdoor ceremony.
    purpose: flowers
    category: decoration
    values: {guest count|guests: [120], budget: [15000]}
  - about: legal|law|lawyer|attorney|contract|clause|court|statute|intake
    query: security deposit
    question: Can my landlord keep my deposit?
    title: Lease dispute
    text: My landlord refuses to return the deposit.
  - about: compliance|audit|risk|regulat\w+|certificat\w+
    query: data retention
    title: Annual policy review
    text: The annual review is overdue.
  - about: menu|dish|restaurant|meal|food|pizza|bistro|waiter|kitchen|party size|dining
    query: vegetarian
    values: {time: ["19:00"], preference: [vegetarian]}
    question: Do you have vegetarian dishes?
    item: Margherita pizza
    title: Margherita pizza
    category: desserts
    text: No onions, please.
  - about: claim|insurance|insurer|coverage|premium
    query: water damage
    question: Does my policy cover water damage?
    text: A pipe burst and flooded my kitchen.
  - about: job|resume|career|interview|candidate|cv
    query: data analyst
    text: I am looking for a remote data analyst role.
# Where an agent's customers are, if its prompt and descriptions speak of one region more than of any other.
#   scale  roughly how many of the currency make a dollar, in powers of ten
regions:
  - {about: '\$ ?\d+|USD|dollar|United States|zip code'}
  - {about: '₹ ?\d*|INR|rupee|India|Indian|UPI|lakh|Mumbai|Bengaluru', currency: INR, scale: 100, cities: [Mumbai, Delhi]}
  - {about: 'PKR|Pakistan|Pakistani|Karachi|Lahore', currency: PKR, scale: 100, cities: [Karachi, Lahore]}
  - {about: 'LKR|Sri Lankan?|Colombo', currency: LKR, scale: 100, cities: [Colombo, Kandy]}
  - {about: '৳ ?\d*|BDT|taka|Bangladesh|Dhaka', currency: BDT, scale: 100, cities: [Dhaka, Chittagong]}
  - {about: '₦ ?\d*|NGN|naira|Nigerian?|Lagos|Paystack', currency: NGN, scale: 100, cities: [Lagos, Ibadan]}
  - {about: 'KES|KSh|Kenyan?|Nairobi|M-?Pesa', currency: KES, scale: 100, cities: [Nairobi, Mombasa]}
  - {about: 'ZAR|South African?|Cape Town', currency: ZAR, scale: 10, cities: [Cape Town, Durban]}
  - {about: 'Morocco|Moroccan|Marrakech', currency: MAD, scale: 10, cities: [Marrakech, Fez]}
  - {about: 'AED|UAE|Dubai|Abu Dhabi', currency: AED, scale: 10, cities: [Dubai, Abu Dhabi]}
  - {about: 'Saudi|Riyadh|riyal', currency: SAR, scale: 10, cities: [Riyadh, Jeddah]}
  - {about: '₱ ?\d*|Philippine|Filipino|Manila|GCash', currency: PHP, scale: 100, cities: [Manila, Cebu]}
  - {about: 'IDR|rupiah|Indonesian?|Jakarta', currency: IDR, scale: 10000, cities: [Jakarta, Bandung]}
  - {about: 'VND|Vietnam|Hanoi', currency: VND, scale: 10000, cities: [Hanoi, Da Nang]}
  - {about: '฿ ?\d*|THB|baht|Thailand|Bangkok', currency: THB, scale: 10, cities: [Bangkok, Chiang Mai]}
  - {about: 'MYR|ringgit|Malaysian?|Kuala Lumpur', currency: MYR, cities: [Kuala Lumpur, Penang]}
  - {about: 'SGD|Singapore', currency: SGD, cities: [Singapore, Sentosa]}
  - {about: 'JPY|yen', currency: JPY, scale: 100, cities: [Tokyo, Osaka]}
  - {about: 'KRW|Seoul', currency: KRW, scale: 1000, cities: [Seoul, Busan]}
  - {about: 'BRL|Brazil|Brazilian', currency: BRL, cities: [São Paulo, Rio de Janeiro]}
  - {about: 'MXN|Mexico', currency: MXN, scale: 10, cities: [Mexico City, Guadalajara]}
  - {about: '£ ?\d*|GBP|UK|United Kingdom|NHS', currency: GBP, cities: [London, Manchester]}
  - {about: '€ ?\d*|EUR|euro', currency: EUR}
  - {about: 'CHF|Switzerland|Swiss', currency: CHF, cities: [Zurich, Geneva]}
  - {about: 'Canada|Canadian|Ontario', cities: [Toronto, Ottawa]}
  - {about: 'AUD|Australian?|Melbourne', cities: [Melbourne, Sydney]}
