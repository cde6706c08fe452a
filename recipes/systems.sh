# shellcheck shell=bash disable=SC2154
# What each system's name stands for: a preset, and flags on top of it. Part of experiment.sh.

# After Transformer-Tiny (Wu et al. 2021), on the tree with its word order.
TINY_TRANSFORMER="triples --no-subword-nodes --sequential-edges --weight-tying-type trg_softmax --num-layers 4:4
    --transformer-feed-forward-num-hidden 256 --transformer-dropout-prepost 0.2 --target-bpe 4000 --batch-size 96
    --initial-learning-rate 0.005 --auto-epochs 870000:10:100 --average-checkpoints 5 --no-replace-unk
    --no-repeat-ngram 0 --coverage-penalty 0 --length-penalty-alpha 1"

# Beck et al.'s own presets at a quarter of their width, with a schedule that ends after ten epochs.
NARROW_BECK="--num-embed 128 --rnn-num-hidden 128 --weight-tying --layer-normalization --embed-weight-init normal
    --embed-init-sigma 0.5:0.1 --embed-dropout 0.3:0.1 --batch-size 32 --bucket-width 6 --initial-learning-rate 0.004
    --learning-rate-warmup 100 --learning-rate-scheduler-type linear-decay --optimizer-params beta2:0.98
    --max-num-epochs 10"

default_systems() {
    case $paper in
        beck-amr) echo amr-s2s amr-s2s-noscope amr-g2s ;;
        beck-nmt) echo nmt-s2s nmt-g2s nmt-g2s-plus ;;
        graphseq2seq) echo seq2seq graph2seq graphseq2seq graphseq2seq-variant ;;
        *) echo "$paper" ;;
    esac
    echo "${more_systems:-}"
}

expand() {
    case $1 in
        table5) echo graphseq2seq {graph,sequence}-noise-0.{25,5,75} ;;
        table6) if [[ $size == cpu ]]; then echo graphseq2seq highway-{0,2,3,4,5}; else echo graphseq2seq highway-{0,1,2,4,5}; fi ;;
        table7) echo "${table7_base:-graphseq2seq}" no-edge-weights ;;
        *) echo "$1" ;;
    esac
}

# Beck et al.'s ensembles average log probabilities.
ensemble_mode() {
    if [[ $paper == beck-* || $1 == nmt-* ]]; then echo log_linear; else echo linear; fi
}

# Prints a system's preset, then the flags that set it apart from that preset.
definition() {
    case $kind:$1 in
        *:t5) echo pretrained --no-graph-adapter ;;
        *:t5-graph) echo pretrained --graph-adapter ;;
        triples:*) triples_system "$1" ;;
        amr:graph-transformer) echo triples --hint-noise 0 --coverage-penalty 0 "$(amr_transformer_size)" ;;
        trees:graph-transformer) echo "$TINY_TRANSFORMER" ;;
        *:g2s-copy) echo "$(sized amr-g2s)" --copy ;;
        *:g2s-diameter) echo "$(sized amr-g2s)" --graph-depth diameter ;;
        *:graph-noise-* | *:sequence-noise-*) echo "$(sized graphseq2seq)" "--${1%-*}" "${1##*-}" ;;
        *:highway-*) echo "$(sized graphseq2seq)" --highway-layers "${1##*-}" ;;
        *:no-edge-weights) echo "$(definition "${table7_base:-graphseq2seq}")" --no-edge-weights ;;
        *) sized "$1" ;;
    esac
}

amr_transformer_size() {
    if [[ ${is_large:-} ]]; then
        echo --target-bpe 6000 --max-num-epochs 10 --length-penalty-alpha 1
    else
        echo --transformer-dropout-prepost 0.3 --auto-epochs 80000:10:60
    fi
}

# Only the encoders differ, and they are sized for similar parameter counts.
triples_system() {
    local width=128 common=triples
    if [[ $size == paper ]]; then
        width=256 common="triples --num-embed 256 --transformer-feed-forward-num-hidden 1024 --embed-init-sigma 0.06
            --initial-learning-rate 0.0015 --transformer-dropout-prepost 0.2 --auto-epochs 1000000:20:200"
    fi
    case $1 in
        s2s) echo "$common --encoder rnn --num-layers 1:3 --rnn-num-hidden $((width * 11 / 4))" ;;
        s2s-transformer) echo "$common --encoder transformer" ;;
        g2s) echo "$common --encoder ggnn --num-layers 4:3 --graph-num-hidden $((width * 3 / 2))" ;;
        graphseq2seq) echo "$common --encoder graph-seq --graph-num-hidden $((width * 3 / 4)) --rnn-num-hidden $((width * 3 / 2))" ;;
        graph-transformer) echo "$common --encoder graph-transformer --graph-num-hidden $width" ;;
        *) echo "$1" ;;
    esac
}

# With --size cpu, the papers' systems become flags on top of the preset `small`. Within each family they differ
# only in their encoders, which are sized for similar parameter counts.
sized() {
    local amr="small --no-copy --max-num-epochs 30"
    local nmt="small --num-embed 256 --rnn-num-hidden 256 --embed-init-sigma 0.3:0.1 --embed-dropout 0.2
        --word-min-count 2:1 --no-replace-unk --target-bpe 4000 --batch-size 64 --max-num-epochs 8
        --initial-learning-rate 0.004 --learning-rate-warmup 100 --learning-rate-scheduler-type linear-decay
        --optimizer-params beta2:0.98"
    local graph_seq="--num-layers 2:1 --graph-num-hidden 64 --highway-layers 1"
    case $size${is_large:+-large}:$1 in
        cpu-large:amr-g2s) echo "$1 $NARROW_BECK --graph-num-hidden 144" ;;
        cpu-large:amr-s2s*) echo "$1 $NARROW_BECK" ;;
        cpu:amr-s2s) echo "$amr --encoder rnn --num-layers 1:1 --linearize scoped" ;;
        cpu:amr-s2s-noscope) echo "$amr --encoder rnn --num-layers 1:1 --linearize plain" ;;
        cpu:amr-g2s) echo "$amr" ;;
        cpu:nmt-s2s | cpu:seq2seq) echo "$nmt --encoder rnn --num-layers 1:1" ;;
        cpu:nmt-g2s) echo "$nmt --num-layers 4:1 --graph-num-hidden 192" ;;
        cpu:nmt-g2s-plus) echo "$nmt --num-layers 4:1 --graph-num-hidden 160 --sequential-edges" ;;
        cpu:graph2seq) echo "$nmt --encoder graph-lstm --num-layers 4:1 --graph-num-hidden 160" ;;
        cpu:graphseq2seq) echo "$nmt --encoder graph-seq $graph_seq --num-embed 192:256" ;;
        cpu:graphseq2seq-variant) echo "$nmt --encoder graph-seq-split $graph_seq --num-embed 128:256" ;;
        *) echo "$1" ;;
    esac
}
