# Lists of English words, for `word_list`. An underscore stands for a space.

# What a header says of its values, by its last word.
codes: >
  code id identifier number no nr num version release model isbn issn zip zipcode postcode phone telephone tel fax
  mobile sku ean upc gtin iban vin serial part ref reference key uuid guid iata icao iso fips ticker symbol plate pin
  url uri link website homepage doi email e-mail handle slug barcode firmware # isbn10 isbn13 ean13
ids: id identifier uuid guid key index idx row rownames number no nr num sku ref reference code
years: >
  year yr season vintage founded established built born died opened closed released published inception since
  completed launched discovered
dates: >
  date day dob birthday birthdate time timestamp datetime release start end since until from to founded established
  built born died opened closed released published inception completed launched discovered created updated modified due
  expiry
# Under these, a long number is no quantity. Under `start` or `died` it may be one.
sure dates: date dob birthday birthdate
regions: country countries nation nationality iso region continent territory market language lang locale code

# A header that asks a question, or names a property, makes booleans of 1 and 0.
questions: is are was were has have had can does did needs requires allows supports includes
properties: >
  active alive available eligible vegan vegetarian organic online open public private valid new ready safe neutral
  deceased dead extinct remote electric automatic recyclable portable visible optional mandatory in_stock on_sale
  for_sale sold_out smoker pregnant survived verified approved enabled disabled archived
  discontinued featured married retired deleted cancelled canceled furnished insured certified churned subscribed

# Symbols of two letters that may end a header as its unit. Others, such as nl, need brackets.
short units: km cm mm kg mg lb oz ft mi ml ha hp cc kW MW Hz kJ m2 m² m3 m³ °C °F

# Symbols that are also words or abbreviations, each with the quantities after which it is a unit.
unsure units:
  m: &lengths >
    length width height depth distance elevation altitude diameter radius wingspan span thickness size area range
    rainfall precipitation level rain snow snowfall altitude circumference perimeter girth wheelbase clearance stature
    mileage volume capacity displacement surface space land lot floor
  in: *lengths
  s: &durations time duration runtime length delay latency period interval age life lifespan warranty tenure term wait
  h: *durations
  min: *durations
  day: *durations
  days: *durations
  week: *durations
  weeks: *durations
  month: *durations
  months: *durations
  year: *durations
  years: *durations
  second: *durations
  minute: *durations
  hour: *durations
  l: &volumes volume capacity displacement tank size engine dose
  g: &masses >
    weight mass fat protein proteins sugar sugars carbs carbohydrate carbohydrates fibre fiber salt size dose serving
    sodium cholesterol caffeine calcium iron potassium load payload
  bar: pressure
  degree: angle slope
  C: &temperatures temperature temp high low max min point
  F: *temperatures
  K: *temperatures
  W: &powers power output wattage consumption capacity
  V: voltage
  A: current
  N: force thrust
  B: &storage size storage memory ram capacity disk
  KB: *storage
  MB: *storage
  GB: *storage
  TB: *storage
  ms: *durations
  J: energy

# Units that may as well end a rate or be a scale, by the end of their names, each with the quantities that it measures.
measured in: {
  metre: *lengths, foot: *lengths, inch: *lengths, yard: *lengths, mile: *lengths, acre: *lengths, hectare: *lengths,
  gram: *masses, pound: *masses, ounce: *masses, ton: *masses, tonne: *masses, litre: *volumes, gallon: *volumes,
  byte: *storage, watt: *powers, watt hour: energy battery capacity consumption, second: *durations,
  minute: *durations, hour: *durations}
money: price cost rent sales revenue revenues income fee fare rate tariff wage salary pay value profit budget

# Which column names a table's rows.
names: name full_name display_name
first names: first_name firstname given_name forename
last names: last_name lastname surname family_name
persons: >
  employee staff person contact customer client member candidate applicant worker student player user attendee guest
  patient
jobs: >
  manager director engineer analyst officer assistant president chief head lead developer designer consultant
  specialist professor teacher nurse clerk representative accountant intern administrator coordinator supervisor
  executive technician ceo cto cfo vp mr mrs ms miss dr prof
attributes: >
  type category class kind group status colour color size gender sex genre style role position job occupation
  department description note notes comment comments unit units currency address month weekday day weather result
  predicate property object value in by at on of for to from
things: product item company film movie book game song album car model app course event project drug
places: city town country state county region province location place venue continent
sides: home away from to origin destination source target winner loser sender recipient
totals: total totals subtotal grand_total sum

# Grammar.
function words: >
  a an the is are was were be been being has have had having do does did of in on at to for from by with as and or but
  that which who whom whose where when it its he his him she her they their them this these those there s also both
  while one can called named known include includes including included such well into within
prepositions: >
  of in on at to for from by with as after into under near about during through within against per over before since
  until between via without above below
auxiliaries: is was are were has have had can does did
determiners: a an the its his her their this that each every no
irregular participles: born built made written known held sold found shown drawn sung taught led run spoken won set given
# Participles that name a state, and take "is"; those of verbs that take no "was"; and verbs as a header has them.
states: >
  located situated based owned operated used known made named called affiliated associated related connected married
  headquartered led run spoken governed managed served listed included contained composed described employed sold found
  held bordered followed powered maintained licensed dedicated distributed studied
active participles: >
  died participated graduated appeared worked played lived served competed starred performed originated debuted retired
  resided contributed collaborated belonged fought moved started ended began joined arrived departed expired opened
  closed
other verbs: wrote beat took began lost bought saw met gave left paid sent avoid use compete
present verbs: >
  contains owns follows produces borders includes uses employs knows likes makes sells serves operates supports requires
  provides offers depicts replaces speaks plays teaches manages leads crosses causes treats holds publishes writes
  develops precedes succeeds weighs eats loves covers cites competes belongs lives works flows runs depends relates
adjectives: >
  next close equal similar different adjacent comparable native subordinate responsible famous higher lower new old
  good bad large small hot cold wet dry same best worst
# Values that grade something, which the header need not be: "supervisor: high".
grades: high low medium middle good bad poor fair never some none often always rarely sometimes left right yes no
adverbs: also formerly previously currently originally first last
bounds: maximum minimum average mean median total
question words: how what when where who which why we i you very highly almost some many several
no adjectives: smoker sold survived churned
one of many: member instance subclass child student citizen type kind friend participant variant example subsidiary
# Nouns that end in s and are singular, and plurals that measure and do not count.
singulars: series species headquarters news status class address bus gas diabetes campus census bonus radius virus genus
measures: >
  sales earnings revenues profits assets liabilities exports imports wages taxes costs expenses savings returns
  proceeds funds receipts emissions losses gains odds dollars euros coordinates
# Nouns that take no "a", and so do not say what kind of thing something is.
uncountable: >
  software furniture equipment clothing food music literature architecture heritage hardware jewellery jewelry
  footwear stationery machinery information wifi internet insurance access water power electricity
with the: >
  United_States United_Kingdom United_Nations United_Arab_Emirates Americas Netherlands Philippines Bahamas Gambia Maldives
  Czech_Republic Dominican_Republic Central_African_Republic Soviet_Union European_Union African_Union Holy_See
  Marshall_Islands Solomon_Islands Cayman_Islands Faroe_Islands Comoros Seychelles USA UK US UAE EU USSR
with the before of: >
  University Republic Kingdom Duchy Empire Principality Province Battle Order Church Bank Department Ministry Museum
  Institute School College Council House Association Academy States Isle Gulf Treaty Siege Invasion Commonwealth
  Government Cross Vale Assembly Coat Emirate League Sultanate Diocese County City Society Congress
with the at the end: >
  Army Navy Force Corps Party League Union Empire Republic Kingdom Conference Assembly Council Ocean Medal
  Prize Award Society Association Congress Senate Parliament Commission Federation Championship Dynasty War Islands
  Organization Organisation Registry Agency Alliance Anthem Valley Encyclopedia language industry people dynasty dollar dinar peso franc Church Antilles
short words: >
  age day sex tax fee top low high end net oil gas air sea bed car job pay fat sum map url web zip box cap bus art law
  new old use win key tag log rain sun ice egg leg arm eye ear hip jaw dry wet hot red row set way war vat gdp gnp ceo
  id isbn issn sku doi iq bmi ph co2 tv dna of in on at to by for per and the no is a an or has was can as its one two
  all any due hit run lap bid ask buy aid son mid sub out off up man men fan dog cat pet tip bar gap fax sky
  eps ram cpu gpu usd eur gbp km kg g m cm mm mg ml iso iata icao sec oclc lccn utc gps gym fly
abbreviations:
  max: maximum
  min: minimum
  avg: average
  num: number
  nr: number
  qty: quantity
  pct: percentage
  amt: amount
  desc: description
  dob: date_of_birth
  lat: latitude
  lon: longitude
  lng: longitude
  dept: department
  pop: population

# What a thing's predicates show of it, and what a predicate shows of its value.
only of people: >
  birth born birthplace death died spouse married marital occupation profession citizenship nationality mater educated
  education father mother sibling employer surname forename doctoral job salary given_name family_name first_name
  last_name gender sex_or_gender youthclub retirement burial
of people: >
  child children party club clubs team residence age sex office instrument religion award awards mission position email
  background knows band height rank branch battle conflict
of things: >
  located location founded founding built established inception population area price cost manufacturer material length
  width capacity owner operator operating publisher author director creator architect leader mayor capital ingredient
  elevation category type release released version headquarters industry part source mouth made rating sku runtime
  league continent sector brand model genre language currency latitude instance manager ground editor members abbreviation
  ship engine subsidiary employees students derivative orbital apoapsis discoverer dish producer runway tenant affiliation
  starring cast diameter designer builder champions season formed
of places: >
  location located elevation latitude longitude population area part runway architect floor address postal zip
  established campus city state county region capital heritage mayor
are people: >
  leader author writer creator mayor director founder architect president manager coach spouse father mother child
  sibling starring member chairman person people artist producer composer editor discoverer successor predecessor
  commander dean rector governor senator senators ceo owner by knows pilot
genders: sex gender sex_or_gender
he: male m man boy
she: female f woman girl
humans: human person
of works: >
  starring cast runtime genre screenwriter producer composer imdb released release budget gross writer editing film
  cinematography distributor title
need units: >
  price cost weight mass speed velocity revenue income salary amount fare fee budget precipitation wind displacement
  pressure acceleration density

# Nouns that a number can be: "its rate is 5". After any other, it is "its figure for wheat is 5".
quantities: >
  age amount angle area average balance bill budget capacity cap charge coefficient cost count density depth diameter
  discount distance dose duration elevation altitude energy fare fee force frequency grade height horsepower income
  index interval latitude length level limit longitude loss magnitude margin mass maximum mean median minimum number
  percentage percent period population position power pressure price priority probability profit proportion quantity
  radius range rank ranking rate rating ratio revenue salary score share size span speed strength sum tax temperature
  thickness time tip total value velocity volume wage weight width yield acceleration displacement precipitation
  rainfall humidity concentration consumption production expectancy lifespan wingspan circumference voltage current
  torque rent turnover deficit debt output attendance enrolment enrollment point offset hour minute month day week
  quarter year id code version stock inventory runtime mileage delay error deviation variance correlation
  threshold apoapsis periapsis wheelbase beam gross tolerance gdp bmi iq ph high low

# For the checks.
cardinals: {
  0: zero, 2: two, 3: three, 4: four, 5: five, 6: six, 7: seven, 8: eight, 9: nine, 10: ten, 11: eleven, 12: twelve,
  13: thirteen, 14: fourteen, 15: fifteen, 16: sixteen, 17: seventeen, 18: eighteen, 19: nineteen, 20: twenty,
  30: thirty, 40: forty, 50: fifty, 60: sixty, 70: seventy, 80: eighty, 90: ninety}
scales: {
  12: dozen, 100: hundred, 1000: thousand k, 1000000: million millions m mn, 1000000000: billion bn, 1000000000000: trillion}
ordinals: {1: first, 2: second, 3: third, 4: fourth, 5: fifth, 6: sixth, 7: seventh, 8: eighth,
  9: ninth, 10: tenth}
other numerals: {
  0: no none nil, 0.25: quarter, 0.5: half, 1: one a an once single each every per another annual daily, 2: twice both
  double pair couple twin, 3: thrice triple trio, 10: tens decade, 11: eleventh, 12: twelfth dozens, 13: thirteenth,
  14: fourteenth, 15: fifteenth, 16: sixteenth, 17: seventeenth, 18: eighteenth, 19: nineteenth, 20: twentieth
  twenties, 30: thirtieth thirties, 40: fortieth forties, 50: fiftieth fifties, 60: sixtieth sixties, 70: seventieth
  seventies, 80: eightieth eighties, 90: ninetieth nineties, 100: hundreds hundredth century, 1000: thousands
  thousandth, 1000000000: billions}
negations: not no non never neither nor without cannot nt n't n’t
# These negate too, but are no sign that a negation was added.
weak negations: >
  nothing nobody none nowhere hardly scarcely barely unless lack lacks lacking fail fails failed stop stopped refuse
  refused free out_of sold_out unable unknown absent
# Words that say a value without naming it.
implied: {female: she her woman actress, male: he his him man, human: person he she his her who born}
# A sentence may have these without saying anything of its own.
light words: >
  additionally furthermore moreover however whereas whilst then too all each some any several many other another various
  more most only just very so up out over under about after before between through during at around along among
  respectively originally currently now today primarily mainly specifically namely commonly officially per will would may
  itself you your we our there here not no non never neither nor without yes t than if though although
  located situated based found lies sits stands features featured featuring comes came offers holds held serves served
  serving uses used using makes made takes took gets got goes went falls belongs considered classified categorized
  described recognized regarded referred identified listed associated related characterized designated operates
  category type kind class instance entity part member members name title role total addition information individual
  measures reaches standing provides available set see sees saw
scores: score goals points runs

places: location located country city region state county district part continent town
# A word of a predicate, or several that mean alike, and other words with which a text may say it.
paraphrases:
  location located country city region state county district part continent town: >
    located found situated based lies in from part comes originates
  birth: born birthplace
  death: died dies
  nationality citizenship: national citizen from
  origin hometown: from comes originates
  headquarters: based located headquartered
  residence: lives resides
  author writer: by wrote written writes
  leader: led leads
  spouse: married wife husband
  alma mater educated education: studied graduated attended
  occupation profession: worked works served
  founder foundation founding inception formation: founded established formed created started
  length: long
  height: tall high
  width: wide
  depth: deep
  weight mass: weighs
  elevation: above sea level located rises high
  price cost: costs
  population: people inhabitants
  employees: employs people staff
  age: old years
  language: spoken speak speaks written
  ingredient allergens: contains made uses
  surface material: made
  architect designer: designed
  owner: owns owned
  manufacturer builder: made makes built manufactured produced
  club team: plays played
  league: plays competes
  ground stadium: home stadium plays
  genre: style music plays performs
  starring cast: stars
  award: won received
  party: member
  capacity: holds
  demonym: people inhabitants
  completion: completed
  currency: uses
  operating organisation operator: operated runs
  successor: succeeded followed
  predecessor: preceded succeeded
  1st: first
  2nd: second
  3rd: third
  4th: fourth
  5th: fifth
  start: began started
  end: ended until
  former: formerly previously played
  runtime duration: runs lasts long
  publication: published
  course: dish served
  mission: crew member
  served: serves city
  affiliation: affiliated
  source: rises begins starts from
  mouth: flows empties to
  media format: available published
  product: makes offers
  departure departs: from leaves left
  destination arrival arrives: to reaches lands
  min minimum: low lowest least from
  max maximum: high highest most top to
  rating: rated stars scores
  composer: music score wrote
  ceo manager head president chair: runs run leads led heads
  employer: works employed
  job position: works
  artist singer performer: by sang recorded
  publisher label: released issued by
  maker brand developer: by made makes
  release: came out launched
  area: covers spans
  speed: reaches fast
  seats: holds
  salary income: earns paid
  rent: month costs
  opening opened: opens since
  venue: held at
  students: enrols teaches
  floors: storeys stories
  habitat: lives found
  diet: eats feeds
  lifespan: lives
  winner: won
  calories: kcal
  editor: edited
  capital: seat
  maiden: first
  final: last
  launch: launched
  industry: company
  ethnic: people live
