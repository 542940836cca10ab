"""Converts SmolLM3 from safetensors to a 4-bit GGUF file, for local-model.sh.

Ollama cannot import this architecture itself, and llama.cpp's converter needs PyTorch.

usage: local-model-convert.py FOLDER OUTPUT
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np

ARCHITECTURE = gguf.MODEL_ARCH.SMOLLM3

Config = dict[str, Any]


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def add_dimensions(writer: gguf.GGUFWriter, config: Config) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(
        config["hidden_size"] // config["num_attention_heads"]
    )
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = read_json(folder / "tokenizer.json")
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    types = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:  # their ids follow the vocabulary's
        tokens.append(added["content"])
        types.append(
            gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        )
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    """Yields each tensor's name and values. They are stored as bfloat16, which is the upper half of a float32."""
    weights = np.memmap(path, mode="r")
    header_size = int.from_bytes(weights[:8], "little")
    header = json.loads(bytes(weights[8 : 8 + header_size]))
    header.pop("__metadata__", None)
    data = weights[8 + header_size :]
    for name, tensor in header.items():
        start, end = tensor["data_offsets"]
        halves = np.asarray(data[start:end]).view(np.uint16)
        values = (halves.astype(np.uint32) << 16).view(np.float32)
        yield name, values.reshape(tensor["shape"])


def interleave_halves(matrix: np.ndarray, heads: int) -> np.ndarray:
    """Transformers rotates the two halves of a head against each other; llama.cpp rotates neighbours."""
    return (
        matrix.reshape(heads, 2, -1, matrix.shape[1])
        .swapaxes(1, 2)
        .reshape(matrix.shape)
    )


def precision(name: str, values: np.ndarray) -> gguf.GGMLQuantizationType:
    """Norms must stay float32. The embeddings are also the output layer, which suffers most from rounding."""
    if values.ndim == 1:
        return gguf.GGMLQuantizationType.F32
    if name.endswith("embed_tokens.weight"):
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType.Q4_0


def add_tensors(writer: gguf.GGUFWriter, config: Config, path: Path) -> None:
    names = gguf.get_tensor_name_map(ARCHITECTURE, config["num_hidden_layers"])
    for name, values in tensors(path):
        if name.endswith("q_proj.weight"):
            values = interleave_halves(values, config["num_attention_heads"])
        elif name.endswith("k_proj.weight"):
            values = interleave_halves(values, config["num_key_value_heads"])
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        kind = precision(name, values)
        writer.add_tensor(gguf_name, gguf.quantize(values, kind), raw_dtype=kind)


def convert(folder: Path, output: Path) -> None:
    config = read_json(folder / "config.json")
    writer = gguf.GGUFWriter(output, gguf.MODEL_ARCH_NAMES[ARCHITECTURE])
    add_dimensions(writer, config)
    add_tokenizer(writer, folder)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    for path in sorted(folder.glob("*.safetensors")):
        add_tensors(writer, config, path)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
