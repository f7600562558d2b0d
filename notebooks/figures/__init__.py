"""Pictures that belong to one lesson. Each public function becomes `figures.NAME`."""
