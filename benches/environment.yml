# Peers and oracles for `./dev bench`. The product never needs Python.
name: graphmoot-peers
channels:
  - conda-forge
dependencies:
  - pytorch=2.10.0=cpu*
  - transformers
  - networkx
  - llama.cpp=*=cpu*
  - gguf
  - sentencepiece
