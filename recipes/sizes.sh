# shellcheck shell=bash
# The papers' systems at a size that two cores can train, as flags on top of the preset `small`. Part of experiment.sh.
# Within each family the systems differ only in their encoders, which are sized for similar parameter counts.

cpu_size() {
    local amr="small --no-copy --max-num-epochs 30"
    local nmt="small --num-embed 256 --rnn-num-hidden 256 --embed-init-sigma 0.3:0.1 --embed-dropout 0.2
        --word-min-count 2:1 --no-replace-unk --target-bpe 4000 --batch-size 64 --max-num-epochs 8
        --initial-learning-rate 0.004 --learning-rate-warmup 100 --learning-rate-scheduler-type linear-decay
        --optimizer-params beta2:0.98"
    local graph_seq="--num-layers 2:1 --graph-num-hidden 64 --highway-layers 1"
    case $1 in
        amr-s2s) echo "$amr --encoder rnn --num-layers 1:1 --linearize scoped" ;;
        amr-s2s-noscope) echo "$amr --encoder rnn --num-layers 1:1 --linearize plain" ;;
        amr-g2s) echo "$amr" ;;
        nmt-s2s | seq2seq) echo "$nmt --encoder rnn --num-layers 1:1" ;;
        nmt-g2s) echo "$nmt --num-layers 4:1 --graph-num-hidden 192" ;;
        nmt-g2s-plus) echo "$nmt --num-layers 4:1 --graph-num-hidden 160 --sequential-edges" ;;
        graph2seq) echo "$nmt --encoder graph-lstm --num-layers 4:1 --graph-num-hidden 160" ;;
        graphseq2seq) echo "$nmt --encoder graph-seq $graph_seq --num-embed 192:256" ;;
        graphseq2seq-variant) echo "$nmt --encoder graph-seq-split $graph_seq --num-embed 128:256" ;;
        *) echo "$1" ;;
    esac
}
