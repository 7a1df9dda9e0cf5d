"""Tables, TMX, SGML and the Hub into pairs."""
