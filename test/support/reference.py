"""The encoders in float64, node by node and edge by edge, as the papers write them.

Each takes the parameters by name, the config, one graph's embeddings, its edges and its positions.
"""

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


REFERENCES = {"ggnn": ggnn, "graph-lstm": graph_lstm, "graph-seq": graph_seq, "graph-seq-split": graph_seq_split}
