# shellcheck shell=bash disable=SC2154
# Finds a recipe's files, and turns them into WORK/data/{train,dev,test}.{source,target,reference}. Part of recipe.sh.

declare -A sources targets
missing=()

# Sets `found` to the files under DATA that match a pattern, compressed or not. `A|B` falls back from A to B.
locate() {
    local alternatives pattern
    IFS='|' read -ra alternatives <<<"$1"
    for pattern in "${alternatives[@]}"; do
        found=$(cd "$data" 2>/dev/null && { compgen -G "$pattern" || compgen -G "$pattern.gz"; } | LC_ALL=C sort) || found=
        [[ -n $found ]] && return
    done
    missing+=("$data/${alternatives[-1]}")
}

# split NAME SOURCE [TARGET]: names the files of train, dev or test. AMR and triples hold their own targets.
split() {
    locate "$2"
    sources[$1]=$found
    if (($# > 2)); then
        locate "$3"
        targets[$1]=$found
    fi
}

concatenate() {
    local file
    while read -r file; do
        gzip -dcf -- "$data/$file" | awk 1 || return
        [[ ${2:-} != blocks ]] || echo
    done <<<"$1"
}

# All that a split depends on. Files count by their content, so they may be moved or compressed.
fingerprint() {
    echo "${0##*/} --head $head --parser ${parser:-none}"
    concatenate "${sources[$1]}" | cksum || return
    [[ -z ${targets[$1]:-} ]] || concatenate "${targets[$1]}" | cksum
}

prepare_splits() {
    local name prefix lock made_from
    if ((${#missing[@]})); then
        printf 'error: missing %s (or the same with .gz)\n' "${missing[@]}" >&2
        echo "$origin" >&2
        exit 1
    fi
    mkdir -p "$work/data"
    # Recipes that share a work folder take turns here.
    exec {lock}>"$work/data/lock"
    flock "$lock"
    for name in train dev test; do
        prefix=$work/data/$name
        made_from=$(fingerprint "$name")
        if [[ -f $prefix.source ]]; then
            [[ $(<"$prefix.made-from") == "$made_from" ]] && continue
            fail "$prefix.source was made from other data, or by another recipe, --head or --parser; use another work folder"
        fi
        echo "== preparing $name" >&2
        if [[ $kind == triples ]]; then prepare_triples "$name"; else prepare_pairs "$name"; fi
        echo "$made_from" >"$prefix.made-from"
        mv "$prefix.partial" "$prefix.source"
    done
    exec {lock}>&-
}

# Each of these two leaves the split's source under the name NAME.partial.
prepare_triples() {
    local files prefix=$work/data/$1
    mapfile -t files <<<"${sources[$1]}"
    "$python" "$recipes/triples.py" --head "$head" -- "${files[@]/#/"$data"/}" >"$prefix.partial"
    [[ $1 != test ]] || "$python" "$recipes/triples.py" --shuffle "$prefix.partial" >"$work/data/shuffled.source"
}

prepare_pairs() {
    local prefix=$work/data/$1
    if [[ $kind == amr ]]; then
        concatenate "${sources[$1]}" blocks | first_blocks >"$prefix.partial"
        "$python" "$recipes/sentences.py" "$prefix.partial" >"$prefix.target"
    else
        concatenate "${targets[$1]}" | first_lines >"$prefix.target"
        if [[ ${sources[$1]} == *.conll* ]]; then
            concatenate "${sources[$1]}" blocks | first_blocks >"$prefix.partial"
        else
            concatenate "${sources[$1]}" | first_lines >"$prefix.text"
            # shellcheck disable=SC2086
            sockeye-graph-prepare -s "$prefix.text" -t "$prefix.target" --source-format text --parser "$parser" \
                ${parser_flags:-} --save-trees "$prefix.partial" -o /dev/null
        fi
    fi
    as_reference <"$prefix.target" >"$prefix.reference"
    # The papers tokenise raw targets before BPE; sacrebleu's own tokeniser does so here. References stay raw.
    if [[ -n ${tokenize_targets:-} ]]; then
        "$python" "$recipes/sentences.py" --tokenize "$prefix.reference" >"$prefix.target"
    fi
}

# AMR banks write "B @-@ Raf". Targets keep that, as alignments count its tokens, but scoring sees "B-Raf".
as_reference() {
    if [[ $kind == amr ]]; then sed -E 's| ?@([-/:])@ ?|\1|g'; else cat; fi
}

first_lines() { awk -v most="$head" 'most == 0 || NR <= most'; }

# A block that is only comments, such as a bank's header, is not counted.
first_blocks() {
    awk -v most="$head" '
        most == 0 || done < most { print }
        /^[ \t\r]*$/ { done += inside; inside = 0; next }
        !/^#/ { inside = 1 }'
}
