"""The encoders in float64, node by node and edge by edge, as the papers write them.

Each takes the parameters by name, the config, one graph's embeddings, its edges and its positions.
"""

from itertools import permutations

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def ggnn(p, config, x, edges, positions, layers=None):
    size = config.num_hidden
    rows = [0 if position < 0 else 1 + min(position, config.num_positions) for position in positions]
    h = [
        p["input_weight"] @ np.concatenate([x[v], p["position_weight"][row]]) + p["input_bias"]
        for v, row in enumerate(rows)
    ]
    biases = {"reset": p["gates_bias"][:size], "update": p["gates_bias"][size:], "candidate": p["candidate_bias"]}
    rho = {"relu": lambda value: np.maximum(value, 0), "tanh": np.tanh}[config.activation]

    def mean_message(name, states, v):
        incoming = [(u, label) for u, end, label in edges if end == v and label < config.num_edge_types]
        messages = [p[f"{name}_{label}_weight"] @ states[u] + biases[name][:, label] for u, label in incoming]
        return sum(messages, np.zeros(size)) / max(1, len(incoming))

    nodes = range(len(x))
    for _ in range(layers or config.num_layers):
        r = [sigmoid(mean_message("reset", h, v)) for v in nodes]
        z = [sigmoid(mean_message("update", h, v)) for v in nodes]
        candidate = [rho(mean_message("candidate", [r[u] * h[u] for u in nodes], v)) for v in nodes]
        h = [(1 - z[v]) * h[v] + z[v] * candidate[v] for v in nodes]
    return np.array(h)


def graph_state_lstm(p, config, x, edges):
    """Returns h, h_in and h_out."""
    size, nodes = config.num_hidden, range(len(x))
    zero = np.zeros(size)
    incoming = [[(i, label) for i, j, label in edges if j == n] for n in nodes]
    outgoing = [[(j, label) for i, j, label in edges if i == n] for n in nodes]

    def label_row(table, label):
        return table[label] if label < config.num_edge_types else np.zeros(table.shape[1])

    def inputs(neighbours):
        parts = (np.concatenate([x[m], label_row(p["label_weight"], label)]) for m, label in neighbours)
        return sum((p["edge_weight"] @ part + p["edge_bias"] for part in parts), zero)

    def hidden(h, n, neighbours, direction):
        weights = np.ones(len(neighbours))
        if config.edge_weights and neighbours:
            own = p["score_own_weight"][direction] @ h[n]
            scores = [
                p["score_other_weight"][direction] @ h[m] + own + label_row(p["score_label_bias"], label)[direction]
                for m, label in neighbours
            ]
            weights = np.exp(4 * np.tanh(np.array(scores) / 4))
            weights /= weights.sum()
        return sum((weight * h[m] for weight, (m, _) in zip(weights, neighbours, strict=True)), zero)

    h, c = [zero for _ in nodes], [zero for _ in nodes]
    for _ in range(config.num_layers):
        previous, h = h, []
        for n in nodes:
            xs = np.concatenate([inputs(incoming[n]), inputs(outgoing[n])])
            hs = np.concatenate([hidden(previous, n, incoming[n], 0), hidden(previous, n, outgoing[n], 1)])
            i, o, f, u = (
                p[f"{gate}_gate_input_weight"] @ xs
                + p.get(f"{gate}_gate_state_weight", np.zeros((size, 2 * size))) @ hs
                + bias
                for gate, bias in zip(
                    ("input", "output", "forget", "candidate"), p["gates_bias"].reshape(4, -1), strict=True
                )
            )
            c[n] = sigmoid(f) * c[n] + sigmoid(i) * np.tanh(u)
            h.append(sigmoid(o) * np.tanh(c[n]))
    h_in = [hidden(h, n, incoming[n], 0) for n in nodes]
    h_out = [hidden(h, n, outgoing[n], 1) for n in nodes]
    return np.array(h), np.array(h_in), np.array(h_out)


def highway(p, config, x):
    for layer in range(config.highway_layers):
        gate = sigmoid(x @ p[f"highway_{layer}_gate_weight"].T + p[f"highway_{layer}_gate_bias"])
        transformed = np.tanh(x @ p[f"highway_{layer}_transform_weight"].T + p[f"highway_{layer}_transform_bias"])
        x = transformed * gate + x * (1 - gate)
    return x


def bilstm(p, name, inputs):
    def lstm(prefix, sequence):
        h = c = np.zeros(p[prefix + "h2h_weight"].shape[1])
        for r in sequence:
            gates = (
                p[prefix + "i2h_weight"] @ r
                + p[prefix + "i2h_bias"]
                + p[prefix + "h2h_weight"] @ h
                + p[prefix + "h2h_bias"]
            )
            i, f, u, o = gates.reshape(4, -1)
            c = sigmoid(f) * c + sigmoid(i) * np.tanh(u)
            h = sigmoid(o) * np.tanh(c)
            yield h

    return np.hstack([list(lstm(f"{name}_forward_l0_", inputs)), list(lstm(f"{name}_reverse_l0_", inputs[::-1]))[::-1]])


def graph_lstm(p, config, x, edges, positions):
    return graph_state_lstm(p, config, x, edges)[0]


def graph_seq(p, config, x, edges, positions):
    h, h_in, h_out = graph_state_lstm(p, config, x, edges)
    return bilstm(p, "sequence", np.hstack([h_in, h_out, h, highway(p, config, x)]))


def graph_seq_split(p, config, x, edges, positions):
    _, h_in, h_out = graph_state_lstm(p, config, x, edges)
    return np.hstack(
        [bilstm(p, "outgoing", h_out), bilstm(p, "incoming", h_in), bilstm(p, "nodes", highway(p, config, x))]
    )


def distances(size, steps):
    """The least number of steps, at least 1, from each node to each other."""
    found = {}
    for start in range(size):
        front = {start}
        for length in range(1, size + 1):
            front = {b for a, b in steps if a in front and (start, b) not in found}
            found |= {(start, b): length for b in front}
    return found


def graph_transformer(p, config, x, edges, positions):
    nodes, names, head_size = range(len(x)), config.edge_types, config.num_hidden // config.heads
    down, later = (
        distances(len(x), [(a, b) for a, b, label in edges if label < len(names) and names[label] == name])
        for name in ("default", "next piece")
    )

    def bias(query, key):
        if query == key:
            return 8 * p["own_weight"][0]
        below, above = (
            min(down[pair], config.max_path) if pair in down else np.inf for pair in permutations((query, key))
        )
        path = 0 if below == above == np.inf else below if below <= above else -above
        offset = np.clip(later.get((query, key), -later.get((key, query), 0)), -config.max_offset, config.max_offset)
        return 8 * (p["path_weight"][config.max_path + path] + p["offset_weight"][config.max_offset + offset])

    def norm(name, state):
        return p[f"{name}_gamma"] * state / np.sqrt(np.mean(state**2) + 1e-6)

    rows = [min(position + 1, 2 * config.max_path + 1) for position in positions]
    h = [p["input_weight"] @ x[v] * config.num_embed**0.5 + p["position_weight"][rows[v]] * 8**0.5 for v in nodes]
    for layer in range(config.num_layers):
        own, feed = f"{layer}_self", f"{layer}_feed"
        q, k, values = (
            [(p[f"{own}_{part}_weight"] @ norm(own, state)).reshape(config.heads, -1) for state in h]
            for part in ("query", "key", "value")
        )
        for v in nodes:
            scores = np.array([(q[v] * k[u]).sum(axis=1) / head_size**0.5 + bias(v, u) for u in nodes])
            weights = np.exp(scores - scores.max(axis=0))
            mixed = sum(weights[u][:, None] * values[u] for u in nodes) / weights.sum(axis=0)[:, None]
            h[v] = h[v] + p[f"{own}_output_weight"] @ mixed.ravel()
            h[v] = h[v] + p[f"{feed}_outer_weight"] @ np.maximum(p[f"{feed}_inner_weight"] @ norm(feed, h[v]), 0)
    return np.array([norm("final", state) for state in h])


REFERENCES = {
    "ggnn": ggnn,
    "graph-lstm": graph_lstm,
    "graph-seq": graph_seq,
    "graph-seq-split": graph_seq_split,
    "graph-transformer": graph_transformer,
}
