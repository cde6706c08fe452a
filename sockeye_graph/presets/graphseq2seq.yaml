# GraphSeq2Seq, sections 3.1 and 3.2.
base: _graphseq2seq
encoder: graph-seq
