from pathlib import Path

from google.adk.cli.fast_api import get_fast_api_app

app = get_fast_api_app(agents_dir=str(Path(__file__).with_name("flows")), web=False, use_local_storage=False)
