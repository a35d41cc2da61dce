# Peers and oracles for `./dev bench`. The product never needs Python.
name: graphmoot-peers
channels:
  - conda-forge
dependencies:
  - pytorch=2.10.0=cpu*
  - pytorch_geometric=2.7.0
  - scikit-learn
  - sentence-transformers
  - transformers
  - peft
  - networkx
  # For its server and its converter. It may lack vector instructions, so llama_cpp_peer.py builds the one that is timed.
  - llama.cpp=*=cpu*
  - cmake
  - ninja
  - sentencepiece
  - pip
  - pip:
      # llama.cpp's converter needs a newer gguf than conda-forge has.
      - gguf>=0.18
