# Each unit under its own name, with its other names, and its symbols, in which case counts.

# These also take the prefixes from nano to tera.
metric:
  metre: {names: [meter], symbols: "m"}
  gram: {names: [gramme], symbols: "g"}
  litre: {names: [liter], symbols: "l L"}
  second: {names: [sec], symbols: "s"}
  watt: {symbols: "W"}
  watt hour: {symbols: "Wh"}
  volt: {symbols: "V"}
  ampere: {names: [amp], symbols: "A"}
  ampere hour: {symbols: "Ah"}
  hertz: {symbols: "Hz"}
  byte: {symbols: "B"}
  joule: {symbols: "J"}
  pascal: {symbols: "Pa"}
  newton: {symbols: "N"}
  calorie: {symbols: "cal"}

others:
  foot: {names: [feet], symbols: "ft"}
  inch: {names: [inches], symbols: "in"}
  yard: {symbols: "yd"}
  mile: {symbols: "mi"}
  nautical mile: {symbols: "nmi"}
  light year: {symbols: "ly"}
  acre: {}
  astronomical unit: {symbols: "AU"}
  hectare: {symbols: "ha"}
  tonne: {names: [metric ton]}
  ton: {}
  pound: {symbols: "lb lbs"}
  ounce: {symbols: "oz"}
  stone: {}
  gallon: {symbols: "gal"}
  cubic centimetre: {symbols: "cc"}
  minute: {symbols: "min mins"}
  hour: {symbols: "h hr hrs"}
  day: {}
  week: {}
  month: {}
  year: {}
  kelvin: {names: [degrees kelvin], symbols: "K"}
  degree: {symbols: "°"}
  degree celsius: {names: [degrees celsius, celsius, degrees centigrade], symbols: "°C"}
  degree fahrenheit: {names: [degrees fahrenheit, fahrenheit], symbols: "°F"}
  knot: {symbols: "kn"}
  mile per hour: {symbols: "mph"}
  kilometre per hour: {symbols: "kph kmh"}
  horsepower: {symbols: "hp bhp"}
  revolution: {}
  revolution per minute: {symbols: "rpm"}
  bar: {}
  percent: {names: [per cent], symbols: "%"}
  dollar: {names: [us dollar], symbols: "USD $"}
  euro: {symbols: "EUR €"}
  pound sterling: {names: [pounds sterling], symbols: "GBP £"}
  yen: {symbols: "JPY ¥"}
  rupee: {names: [indian rupee], symbols: "INR ₹"}
