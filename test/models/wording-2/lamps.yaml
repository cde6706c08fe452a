# It uses every key of version 2. The rows are synthetic.
wording: 2
language: en_GB
name: "{name}"
pronoun: {column: maker, it: it, f: she}
skip: [sku, maker]
columns:
  category: {case: lower}
  price: {type: number, format: "$#,##0.00"}
  port: {codes: {S: Southampton, C: Cherbourg}, missing: [C]}
  waterproof: boolean
  launched: {type: date, written: day first, format: long}
  checked: {type: date, written: month first, format: "d MMM y"}
  ordered: {type: date, written: year first}
  model year: {type: year, written: new year}
  weight: {type: number, written: decimal comma, unit: kg, format: grouped}
  sold: {type: number, format: compact}
  region: {type: code, keep: [NA]}
sentences:
  - "{name} is {a category}[ from {made in}]."
  - when: [price < 20, bulbs == 1]
    say: "{it} is yours for only {price} [[{{net}}]]."
  - when: sold > bulbs
    say: "{its} sales have reached {sold}."
phrases:
  price: "costs {}"
  bulbs: "takes {} {bulb|bulbs}"
  waterproof: {yes: "can stay out in the rain", no: ""}
  port: "ships from {}"
  launched: "came out {on}"
  checked: "was checked {on}"
  ordered: "was ordered {on}"
  model year: "was designed {on}"
  weight: "weighs {}"
  region: "is sold in {}"
