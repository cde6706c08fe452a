# Lists of English words, for `word_list`. An underscore stands for a space.

# What a header says of its values, by its last word.
codes: >
  code id identifier number no nr num version release model isbn issn zip zipcode postcode phone telephone tel fax
  mobile sku ean upc gtin iban vin serial part ref reference key uuid guid iata icao iso fips ticker symbol plate pin
  url uri link website homepage doi email e-mail handle slug
ids: id identifier uuid guid key index idx row rownames number no nr num sku ref reference code
years: >
  year yr season vintage founded established built born died opened closed released published inception since
  completed launched discovered
dates: >
  date day dob birthday time timestamp datetime release start end since until from to founded established built born
  died opened closed released published inception completed launched discovered created updated modified due expiry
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
    rainfall precipitation level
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
  l: volume capacity displacement tank size
  g: weight mass fat protein proteins sugar sugars carbs carbohydrate carbohydrates fibre fiber salt size dose serving
  bar: pressure
  degree: angle slope
  C: &temperatures temperature temp high low max min point
  F: *temperatures
  K: *temperatures
  W: power output wattage consumption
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
