"""Examples as ids, and ids as text. `codec.Codec` is the one way in; the other modules are its parts."""
