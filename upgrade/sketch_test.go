package upgrade_test

import "topolens/testkit/fixture"

var sketch = fixture.Sketch
