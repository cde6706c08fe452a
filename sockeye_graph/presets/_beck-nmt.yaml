base: _beck
target_bpe: 8000
word_min_count: 2:1
replace_unk: false
