# GraphSeq2Seq, section 3.3.
base: _graphseq2seq
encoder: graph-seq-split
