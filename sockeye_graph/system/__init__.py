"""The machine: loading MXNet, devices, whole files and progress bars."""
