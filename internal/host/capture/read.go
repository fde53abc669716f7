package capture

import "topolens/internal/host/capture/gathered"

func (r Request) read(raw string) ([]*gathered.Topology, error) { return gathered.Read(raw) }
