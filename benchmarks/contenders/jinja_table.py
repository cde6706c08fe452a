"""Writes the texts of benchmarks/wording.py as a user of Jinja would. Usage: jinja_table.py TABLE OUTPUT"""

import csv
import sys
from datetime import date

from jinja2 import Environment

TEMPLATE = (
    "{{ name }} is {{ 'an' if category[0] in 'aeiou' else 'a' }} {{ category }}"
    "{% if made_in %} from {{ made_in }}{% endif %}. "
    "It was released on {{ released | day }}, and weighs {{ weight_g | whole }} g. "
    "It costs ${{ price }}, and has {{ reviews | whole }} review{{ '' if reviews == '1' else 's' }} "
    "with a mean of {{ rating }}. "
    "It is {{ '' if waterproof == 'TRUE' else 'not ' }}waterproof."
)


def day(cell: str) -> str:
    parsed = date.fromisoformat(cell)
    return f"{parsed:%B} {parsed.day}, {parsed.year}"


def main(table: str, output: str) -> None:
    environment = Environment()
    environment.filters |= {"day": day, "whole": lambda cell: f"{int(cell):,}"}
    template = environment.from_string(TEMPLATE)
    with open(table, newline="") as source, open(output, "w", newline="") as target:
        rows, writer = csv.DictReader(source), csv.writer(target, lineterminator="\n")
        writer.writerow([*(rows.fieldnames or ()), "text", "doubtful_facts"])
        for row in rows:
            writer.writerow([*row.values(), template.render(row), ""])


if __name__ == "__main__":
    main(*sys.argv[1:])
