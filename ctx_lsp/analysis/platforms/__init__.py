"""What platforms document about which places belong together, whatever those are called."""
