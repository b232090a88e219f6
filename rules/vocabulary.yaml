# An everyday example of a noun, for a parameter that nothing in the repository gives one for.
# A parameter is looked up by its last words, in the singular and without `name` or `title`. Two examples are for a pair.
# A noun that means different things in different trades belongs in topics.yaml.

# What one such thing is called.
names:
  account: Savings
  achievement: First steps
  actor: [Tom Hanks, Meryl Streep]
  agenda: Weekly sync
  agent: Research helper
  airport: O'Hare
  alarm: Wake up
  album: Abbey Road
  article: Solar power at home
  artwork: The Starry Night
  assignment: Essay on photosynthesis
  athlete: [Serena Williams, Roger Federer]
  attraction: Navy Pier
  author: Jane Austen
  automation: Lights off at midnight
  backup: before-upgrade
  badge: Early bird
  bank: Chase
  battle: Battle of Waterloo
  blog: Travel diary
  board: Product roadmap
  book: [Moby Dick, Pride and Prejudice]
  brand: [Samsung, Sony]
  budget: Groceries
  building: Empire State Building
  calendar: Work
  car: [Toyota Corolla, Honda Civic]
  carrier: FedEx
  celebrity: Tom Hanks
  certification: First aid
  challenge: 30-day challenge
  chapter: Introduction
  character: [Aria, Borin]
  chart: Monthly sales
  checklist: Packing list
  checkpoint: before-refactor
  clinic: Northside Clinic
  club: Book club
  cocktail: Mojito
  college: Stanford
  competition: Premier League
  component: Header
  composer: Mozart
  concert: Summer jazz night
  conference: PyCon
  configmap: checkout-config
  continent: Europe
  contract: Acme service agreement
  county: Cook County
  course: [Introduction to Biology, Algebra basics]
  court: Supreme Court
  creature: Goblin
  cronjob: nightly-backup
  curriculum: Spanish for beginners
  dashboard: Sales overview
  deck: Spanish verbs
  device: Living room speaker
  diagram: Checkout flow
  director: Greta Gerwig
  district: Downtown
  dungeon: The Old Crypt
  employer: Acme
  enemy: Goblin
  episode: Pilot
  event: Summer party
  exam: Biology midterm
  exercise: [Bench press, Squat]
  exhibition: Impressionist masters
  experience: City walking tour
  experiment: Checkout button test
  facility: North warehouse
  faction: Merchants' Guild
  feature: Dark mode
  festival: Lollapalooza
  film: Casablanca
  form: Customer feedback
  function: parse_config
  fund: Vanguard Total Stock Market
  game: [Minecraft, Tetris]
  gene: [BRCA1, TP53]
  goal: Emergency fund
  guild: Merchants' Guild
  gym: Downtown gym
  habit: Read for ten minutes
  holiday: New Year's Day
  hospital: Northside Hospital
  institution: Stanford University
  insurance carrier: Aetna
  invention: The telephone
  job: nightly-backup
  journal: Nature
  lab: Northside Lab
  lake: Lake Michigan
  landmark: Eiffel Tower
  league: Premier League
  lesson: Fractions
  list: Groceries
  listing: Sunny two-bedroom apartment
  locality: Downtown
  magazine: National Geographic
  manufacturer: [Toyota, Honda]
  market: United States
  meal plan: Vegetarian week
  medicine: ibuprofen
  meeting: Team meeting
  milestone: Beta launch
  molecule: [caffeine, aspirin]
  monster: [Goblin, Dragon]
  mountain: Mount Everest
  museum: The Louvre
  neighborhood: [Lincoln Park, Wicker Park]
  neighbourhood: [Camden, Islington]
  newsletter: Monthly update
  notebook: Research notes
  npc: The innkeeper
  office: Chicago office
  opponent: Chelsea
  painting: The Starry Night
  paper: Attention Is All You Need
  park: Yellowstone
  partner: Acme
  pharmacy: Walgreens
  pipeline: nightly-build
  place: Millennium Park
  planet: [Mars, Venus]
  playlist: Road trip
  podcast: Science Friday
  poem: The Road Not Taken
  pokemon: [Pikachu, Charizard]
  portfolio: Retirement
  presentation: Quarterly review
  program: Beginner program
  protein: [insulin, hemoglobin]
  publisher: Penguin
  quest: The lost amulet
  queue: email-jobs
  quiz: Fractions quiz
  recipe: Vegetable lasagna
  release: v2.4.1
  report: Monthly sales
  resort: Maple House
  retailer: Target
  river: The Nile
  route: Morning commute
  routine: Good morning
  rule: Newsletters
  scene: Movie night
  schedule: Daily summary
  school: Lincoln High School
  scientist: Marie Curie
  sculpture: The Thinker
  section: Introduction
  segment: Repeat customers
  sensor: Kitchen temperature
  session: Morning session
  shop: Maple House
  show: Breaking Bad
  singer: Adele
  snapshot: before-upgrade
  software: Photoshop
  spell: Fireball
  sprint: Sprint 12
  stadium: Wembley
  station: [Union Station, Central Station]
  stop: Main Street
  story: The lost amulet
  strategy: Dividend growth
  subscription: Netflix
  survey: Customer satisfaction
  symbol: parse_config
  template: Welcome
  term: Fall semester
  test: test_login
  timer: Pasta
  tour: City walking tour
  tournament: Wimbledon
  trail: Appalachian Trail
  tv series: Breaking Bad
  university: [Stanford, MIT]
  variable: total
  vehicle: Toyota Corolla
  volume: app-data
  wallet: Savings
  war: World War II
  warehouse: [Chicago warehouse, Denver warehouse]
  watchlist: Tech stocks
  weapon: Longsword
  webinar: Getting started
  wishlist: Birthday ideas
  workflow: Weekly report
  workout: Leg day
  workspace: Marketing
  world: Eldoria
  zone: Garden

# What is said in plain words, with no quotes.
sorts:
  ability: strength
  accommodation type: hotel
  account type: savings
  activity type: running
  airline: United
  allergen: [peanuts, shellfish]
  allergy: penicillin
  amenity: parking
  animal: dog
  appliance: dishwasher
  appointment type: check-up
  asset class: stocks
  asset type: stock
  audience: small business owners
  benefit: dental insurance
  beverage: coffee
  biomarker: cholesterol
  blood group: O positive
  blood type: O positive
  body part: knee
  breed: Labrador
  car type: compact
  card type: credit
  character class: wizard
  chart type: bar
  chemical: sodium chloride
  claim type: auto
  clothing: jacket
  compound: caffeine
  concept: compound interest
  contract type: employment
  cooking method: baking
  coverage type: comprehensive
  crop: wheat
  cuisine: Italian
  cuisine type: Italian
  degree: bachelor's
  device type: laptop
  diagnosis: hypertension
  dice: 2d6
  diet: vegetarian
  diet type: vegetarian
  dietary: vegetarian
  dietary preference: vegetarian
  dietary restriction: gluten-free
  difficulty: easy
  difficulty level: beginner
  direction: north
  discipline: physics
  disease: [diabetes, asthma]
  dosage: 200 mg
  dose: 200 mg
  drink: coffee
  drug: [ibuprofen, warfarin]
  education level: bachelor's
  emotion: happy
  employment type: full-time
  equipment: dumbbells
  experience level: beginner
  fabric: cotton
  feeling: tired
  fitness level: beginner
  flavor: vanilla
  flower: roses
  font: Arial
  food: [banana, oatmeal]
  food item: banana
  food type: pizza
  framework: React
  frequency: weekly
  fruit: apples
  fuel type: diesel
  gender: female
  genre: [comedy, drama]
  hobby: hiking
  illness: flu
  ingredient: [tomatoes, basil]
  injury: sprained ankle
  instrument: guitar
  insurance type: health
  intensity: moderate
  interaction type: meeting
  interest: museums
  investment type: index fund
  issue type: billing
  jurisdiction: California
  leave type: vacation
  loan type: personal
  material: steel
  meal type: lunch
  membership type: premium
  metal: gold
  mineral: quartz
  mood: happy
  muscle: hamstrings
  muscle group: chest
  nationality: Canadian
  niche: home fitness
  nutrient: protein
  occasion: birthday
  occupation: teacher
  operating system: Linux
  organism: mouse
  payment method: credit card
  payment type: credit card
  period: last month
  pet: dog
  pet type: dog
  plan: premium
  plant: basil
  plant type: tomato
  policy type: auto
  profession: teacher
  programming language: Python
  property type: apartment
  province: Ontario
  race: elf
  range: last month
  recurrence: weekly
  relationship: spouse
  religion: Buddhism
  risk tolerance: moderate
  season: summer
  semester: fall
  seniority: senior
  sentiment: positive
  shape: circle
  shipping method: express
  skill level: beginner
  skin type: dry
  soil type: clay
  specialization: cardiology
  speciality: cardiology
  specialty: cardiology
  species: dog
  sport: tennis
  supplement: vitamin D
  symptom: [headache, fever]
  tech stack: Python
  technology: Python
  time period: last month
  time range: last week
  tone: friendly
  topping: mushrooms
  transport mode: train
  travel mode: driving
  travel style: budget
  treatment: physiotherapy
  urgency: high
  use case: gaming
  vaccine: flu
  vegetable: carrots
  vehicle type: SUV
  vitamin: vitamin D
  workout type: strength
  zodiac sign: Leo

# What a customer would write under that heading.
texts:
  answer: Yes, that works for me.
  bio: I am a teacher who loves hiking.
  caption: Sunset over the lake.
  claim: Solar panels last for 25 years.
  complaint: I was charged twice.
  cover letter: I have five years of experience and would love to join your team.
  error message: "TypeError: cannot read properties of undefined"
  feedback: The service was quick and friendly.
  greeting: Hello, and welcome!
  hypothesis: Sleep improves memory.
  job description: We need a data analyst who knows SQL and Python.
  preference: I prefer short answers.
  resolution: Restarting the service fixed it.
  review: The service was quick and friendly.
  sentence: The weather is lovely today.
  special request: A quiet room, please.
  wish: A quiet room, please.

numbers:
  altitude: 1200
  bath: 2
  bathroom: 2
  bed: 2
  bedroom: 3
  bpm: 72
  capacity: 20
  carb: 50
  child: 1
  contribution: 500
  credit score: 720
  damage: 8
  deductible: 500
  deposit: 500
  diastolic: 80
  experience: 5
  fat: 15
  floor: 2
  glucose: 95
  gold: 50
  gpa: 3.5
  heart rate: 72
  hp: 10
  humidity: 45
  investment: 10000
  level: 3
  mileage: 45000
  mood: 4
  payment: 500
  point: 500
  premium: 120
  protein: 30
  pulse: 72
  rep: 8
  replica: 3
  saving: 5000
  serving: 4
  set: 3
  share: 10
  side: 6
  speed: 60
  step: 8000
  stock: 25
  systolic: 120
  tenure: 12
  term: 12
  tip: 5
  xp: 100
