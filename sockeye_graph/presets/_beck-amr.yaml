base: _beck
anonymize: true
word_min_count: 2
replace_unk: true
