package compare_test

import "topolens/internal/testkit/fixture"

var sketch = fixture.Sketch
