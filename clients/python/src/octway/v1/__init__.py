"""The protocol's messages, which protoc generates when the package is built."""
