#!/usr/bin/env bash
# Beck et al. 2018, Table 2.
origin="Get News Commentary v11 from http://www.statmt.org/wmt16/translation-task.html, and the two test sets as plain text with: sacrebleu -t wmt15 (or wmt16) -l en-de --echo src (or ref)."
kind=trees parser=en_core_web_sm tokenize_targets=yes
# shellcheck source=recipes/recipe.sh
source "$(dirname "$0")/recipe.sh"

split train news-commentary-v11.de-en.en news-commentary-v11.de-en.de
split dev newstest2015-ende.en newstest2015-ende.de
split test newstest2016-ende.en newstest2016-ende.de
experiment
