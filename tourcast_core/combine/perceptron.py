"""A perceptron with one layer of rectified nodes, trained by Adam (Kingma and Ba, 2015).

A network is one row of numbers: each input's weight at each node, the nodes' biases, their
weights in the output, and the output's bias.
"""

import math

import numpy as np

from tourcast_core.kernels import hot_kernel, kernel
from tourcast_core.series import Floats

_EPOCHS, _BATCH, _PENALTY = 50, 200, 1e-4
# Training stops once the loss has failed to fall by this much, this many epochs running.
_GAIN, _PATIENCE = 1e-3, 11


@kernel
def train_network(inputs: Floats, outputs: Floats, nodes: int, rate: float, seed: int) -> Floats:
    count, size = inputs.shape
    biases, upper = size * nodes, (size + 1) * nodes
    network, hidden = np.empty(upper + nodes + 1), np.empty(nodes)
    np.random.seed(seed)  # numba keeps this generator apart from NumPy's, and for each thread
    for k in range(network.size):
        reach = math.sqrt(6.0 / (nodes + (size if k < upper else 1)))
        network[k] = 2.0 * reach * np.random.random() - reach
    slope, drift, spread = np.zeros(network.size), np.zeros(network.size), np.zeros(network.size)
    best, idle, steps = np.inf, 0, 0
    for _ in range(_EPOCHS):
        loss = 0.0
        for start in range(0, count, _BATCH):
            stop, steps = min(start + _BATCH, count), steps + 1
            loss += _add_slope(network, inputs[start:stop], outputs[start:stop], hidden, slope)
            stride = rate * math.sqrt(1.0 - 0.999**steps) / (1.0 - 0.9**steps)
            for k in range(network.size):
                penalty = _PENALTY if k < biases or upper <= k < upper + nodes else 0.0
                loss += 0.5 * penalty * network[k] ** 2
                mean, slope[k] = (slope[k] + penalty * network[k]) / (stop - start), 0.0
                drift[k] = 0.9 * drift[k] + 0.1 * mean
                spread[k] = 0.999 * spread[k] + 0.001 * mean * mean
                network[k] -= stride * drift[k] / (math.sqrt(spread[k]) + 1e-8)
        idle = idle + 1 if loss / count > best - _GAIN else 0
        best = min(best, loss / count)
        if idle == _PATIENCE:
            break
    return network


@kernel
def network_outputs(network: Floats, inputs: Floats) -> Floats:
    outputs, hidden = np.empty(len(inputs)), np.empty(network.size // (inputs.shape[1] + 2))
    for row in range(outputs.size):
        outputs[row] = _output(network, inputs, row, hidden)
    return outputs


@hot_kernel
def _output(network: Floats, inputs: Floats, row: int, hidden: Floats) -> float:
    size, nodes, output = inputs.shape[1], hidden.size, network[network.size - 1]
    for node in range(nodes):
        total = network[size * nodes + node]
        for k in range(size):
            total += inputs[row, k] * network[k * nodes + node]
        hidden[node] = max(total, 0.0)
        output += hidden[node] * network[(size + 1) * nodes + node]
    return float(output)


@hot_kernel
def _add_slope(
    network: Floats, inputs: Floats, outputs: Floats, hidden: Floats, slope: Floats
) -> float:
    """Half the sum of squared errors, whose gradient is added to `slope`."""
    size, nodes, loss = inputs.shape[1], hidden.size, 0.0
    for row in range(outputs.size):
        miss = _output(network, inputs, row, hidden) - outputs[row]
        loss += 0.5 * miss * miss
        slope[slope.size - 1] += miss
        for node in range(nodes):
            if hidden[node] > 0.0:
                blame = miss * network[(size + 1) * nodes + node]
                slope[(size + 1) * nodes + node] += miss * hidden[node]
                slope[size * nodes + node] += blame
                for k in range(size):
                    slope[k * nodes + node] += blame * inputs[row, k]
    return loss
