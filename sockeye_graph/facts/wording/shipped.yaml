# The phrases that come with the package, in the order in which a text says them. A language model wrote them.
#
# Each entry is for the headers and predicates of its key, and has a phrase for each kind of value that it suits:
#
#   name      words or a code            time      a date or a year          number   any number
#   noun      words that take "a"        measure   a number with its unit    count    a whole number with none
#
# A kind may be followed by "of people", "of places", "of works" or "of things": then only such subjects have that phrase.
# A semicolon in a key stands for a comma.
# Any other column gets the plain frame of frames.py, which also knows "founded by", "member of" and their like.

phrases:
  instance of, type, is a, kind, category, building type, legal form: {noun: "is {a}"}
  occupation, profession, job title, job, has occupation: {noun: "is {a}"}
  title, role, position: {noun of people: "is {a}"}
  full name, long name: {name: "{its} full name is {}"}
  alternative name, alternate name, also known as, aka, alias, nick: {name: "is also known as {}"}
  former name: {name: "was formerly known as {}"}
  abbreviation, short name: {name: "is abbreviated to {}"}

  # People.
  birth date, date of birth, born, birthdate, birthday, dob, birth year, year of birth: {time: "was born {on}"}
  birth place, place of birth, birthplace: {name: "was born in {}"}
  nationality: {name: "{its} nationality is {}"}
  country of citizenship: {name: "is a citizen of {}"}
  origin, hometown, state of origin: {name of people: "is from {}"}
  residence, home location: {name: "lives in {}"}
  alma mater, educated at, alumni of: {name: "studied at {}"}
  employer, works for, worksfor: {name: "works for {}"}
  known for: {name: "is known for {}"}
  notable work, notable works: {name: "is known for {}"}
  office, position held: {name: "has held the office of {}"}
  party, political party, member of political party: {name of people: "is a member of {}"}
  club, clubs, member of sports team: {name of people: "has played for {}"}
  current club, currentclub, current team: {name of people: "plays for {}"}
  former team, former club: {name: "formerly played for {}"}
  youth club, youthclub: {name: "played for the youth team of {}"}
  debut team: {name: "debuted for {}"}
  draft team: {name: "was drafted by {}"}
  instrument: {name of people: "plays {}"}
  record label: {name of people: "is signed to {}", name: "{its} record {label|labels} {is|are} {}"}
  associated band, associated act, associated musical artist, associated band/associated musical artist:
    {name: "is associated with {}"}
  mission: {name of people: "was a crew member of {}"}
  selected by nasa: {time: "was selected by NASA {on}"}
  military branch: {name of people: "served in {}"}
  conflict, battle, battles: {name: "was involved in {}"}
  participant of, participant in: {name: "took part in {}"}
  award, award received: {name: "received {}"}
  nominated for: {name: "was nominated for {}"}
  spouse: {name: "married {}"}
  languages spoken, languages spoken; written or signed, knows language: {name: "speaks {}"}
  in office while president: {name: "was in office while {} was president"}
  in office while prime minister: {name: "was in office while {} was prime minister"}
  in office while vice president: {name: "was in office while {} was vice president"}
  in office while monarch: {name: "was in office while {} was monarch"}
  active years start year, active years start date: {time: "became active {on}"}
  active years end year, active years end date: {time: "was active until {}"}
  date of retirement: {time: "retired {on}"}

  # Places, buildings and organisations.
  location, located in, location city: {name: "is located in {}"}
  located in the administrative territorial entity, contained in place: {name: "is located in {}"}
  city, town, municipality, county, district, region, state, province: {name of places: "is located in {}"}
  country: {name of places: "is in {}"}
  continent: {name: "is in {}"}
  located in time zone: {name: "is in the time {zone|zones} {}"}
  country of origin, country origin: {name: "comes from {}"}
  made in, assembly: {name: "is made in {}"}
  is part of, part of: {name: "is part of {}"}
  part of the series: {name: "is part of the series {}"}
  city served: {name: "serves {}"}
  region served, area served: {name: "serves {}"}
  operating area: {name: "operates in {}"}
  headquarters, headquarter, headquarters location: {name: "is headquartered in {}"}
  founded, founding date, founding year, foundation date, year founded, formation date: {time: "was founded {on}"}
  inception: {time: "dates from {}"}
  established: {time: "was established {on}"}
  foundation place, founding location, location of formation: {name: "was founded in {}"}
  founder, founders: {name: "was founded by {}"}
  year built, year of construction, build date: {time: "was built {on}"}
  building start date: {time: "{its} construction began {on}"}
  completion date: {time: "was completed {on}"}
  inauguration date: {time: "was inaugurated {on}"}
  opening date, date of official opening: {time: "opened {on}"}
  architect, designer, design company: {name: "was designed by {}"}
  builder: {name: "was built by {}"}
  owner, owning organisation, owning organization: {name: "is owned by {}"}
  operator, operating organisation, operating organization: {name: "is operated by {}"}
  affiliation: {name: "is affiliated with {}"}
  league: {name: "plays in {}"}
  compete in: {name: "competes in {}"}
  shares border with: {name: "borders {}"}
  twin town, sister city, twinned administrative body: {name: "is twinned with {}"}
  diplomatic relation: {name: "has diplomatic relations with {}"}
  contains administrative territorial entity, contains the administrative territorial entity: {name: "contains {}"}
  has part, has parts, has part(s): {name: "includes {}"}
  elevation, altitude, elevation above the sea level, elevation above sea level:
    {measure: "is {} above sea level", number: "{its} elevation above sea level is {}"}
  population, pop, population total, total population: {number: "has a population of {}"}
  population density: {number: "has a population density of {}"}
  area, area total, total area: {measure: "has an area of {}"}
  runway length: {number: "has a runway length of {}"}
  floor count, number of floors: {count: "has {} {floor|floors}"}
  bed count, number of beds: {count: "has {} {bed|beds}"}
  number of members, member count: {count: "has {} {member|members}"}
  number of students: {count: "has {} {student|students}"}
  number of undergraduate students: {count: "has {} undergraduate {student|students}"}
  number of postgraduate students: {count: "has {} postgraduate {student|students}"}
  number of employees: {count: "has {} {employee|employees}"}
  number of locations: {count: "has {} {location|locations}"}
  number of rooms: {count: "has {} {room|rooms}"}
  academic staff size: {count: "has an academic staff of {}"}
  product, products, product or material produced: {name of things: "{its} products include {}"}

  # Works and products.
  author, authors, writer, screenwriter: {name: "was written by {}"}
  director: {name of works: "was directed by {}"}
  producer: {name: "was produced by {}"}
  creator: {name: "was created by {}"}
  editing, film editor: {name: "was edited by {}"}
  composer, music composer, music by: {name: "has music by {}"}
  artist, by artist, musical artist: {name: "is by {}"}
  performer: {name: "was performed by {}"}
  starring: {name: "stars {}"}
  cast member, actor, cast: {name: "{its} cast includes {}"}
  publisher: {name: "is published by {}"}
  distributor: {name: "is distributed by {}"}
  broadcasted by, broadcaster, original broadcaster: {name: "was broadcast by {}"}
  developer: {name: "was developed by {}"}
  manufacturer: {name: "is made by {}"}
  release date, released, release year, year released: {time: "was released {on}"}
  publication date, date published, publication year: {time: "was published {on}"}
  first publication year, first publication date: {time: "was first published {on}"}
  first aired: {time: "first aired {on}"}
  last aired: {time: "last aired {on}"}
  filming location: {name: "was filmed in {}"}
  narrative location: {name: "is set in {}"}
  original language of film or tv show: {name: "{its} original {language|languages} {is|are} {}"}
  language of work or name, in language: {name: "{its} {language|languages} {is|are} {}"}
  language used: {name: "{its} languages include {}"}
  media type: {name: "is available in {}"}
  number of pages, page count: {count: "has {} {page|pages}"}
  runtime, running time: {measure: "runs for {}"}
  material, material used: {name: "is made of {}"}
  ingredient, ingredients, recipe ingredient: {name: "contains {}"}
  price: {measure: "costs {}"}
  weight: {measure: "weighs {}"}
  height: {measure of people: "is {} tall", measure: "has a height of {}"}
  length: {measure: "is {} long"}
  width: {measure: "is {} wide"}
  depth: {measure: "is {} deep"}
  age: {measure: "is {} old"}
  discoverer, discoverer or inventor: {name: "was discovered by {}"}
  discovery date: {time: "was discovered {on}"}
  predecessor, preceded by: {name: "was preceded by {}"}
  successor: {name: "was succeeded by {}"}
  followed by: {name: "was followed by {}"}
  different from: {name: "is not to be confused with {}"}
  same as, said to be the same as: {name: "is the same as {}"}
  death date, date of death, died, death year, year of death: {time: "died {on}"}
  death place, place of death: {name: "died in {}"}
  cause of death, death cause: {name: "died of {}"}
  place of burial, burial place, resting place: {name: "is buried in {}"}
  dissolved, dissolution date, dissolved; abolished or demolished date: {time: "ceased to exist {on}"}

# Other words for a header, in the plain frame.
nouns:
  pop: population
  isbn number: ISBN
  issn number: ISSN
  oclc number: OCLC number
  coden code: CODEN code
  area of land: land area
  area of water: water area
  utc offset: UTC offset
  iata: IATA code
  icao: ICAO code
  gdp: GDP
  sku: SKU
  id: ID
  url: URL
  homepage: home page
  mbox: email address

# What a knowledge graph says of its own pages.
skip:
  - topic's main category
  - topic's main template
  - topic's main wikimedia portal
  - category for *
  - category of *
  - commons category
  - commons gallery
  - described by source
  - on focus list of wikimedia project
  - maintained by wikiproject
  - wiki page *
  - wikipage*
  - is primary topic of
  - was derived from
