#!/usr/bin/env bash
# GraphSeq2Seq, Table 4. Its 181,000 training pairs are those of Bastings et al. 2017: News Commentary v11.
origin="Get News Commentary v11 from http://www.statmt.org/wmt16/translation-task.html, and the two test sets as plain text with: sacrebleu -t wmt15 (or wmt16) -l en-cs --echo src (or ref)."
kind=trees parser=en_core_web_sm tokenize_targets=yes
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train news-commentary-v11.cs-en.en news-commentary-v11.cs-en.cs
split dev newstest2015-encs.en newstest2015-encs.cs
split test newstest2016-encs.en newstest2016-encs.cs
experiment
