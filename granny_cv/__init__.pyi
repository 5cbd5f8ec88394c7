# For type checkers and editors, since __init__.py loads these names only when they are used.
from granny_cv.capture.photos import load_photo as load_photo
from granny_cv.errors import GrannyError as GrannyError
from granny_cv.game.scoring import Rules as Rules
from granny_cv.game.scoring import score as score
from granny_cv.profiles import load_profile as load_profile
from granny_cv.profiles import save_profile as save_profile
from granny_cv.reading import Piece as Piece
from granny_cv.reading import Reading as Reading
from granny_cv.verdict import Verdict as Verdict
from granny_cv.verdict import as_json as as_json
from granny_cv.verdict import judge as judge
from granny_cv.vision.calibration import CalibrationError as CalibrationError
from granny_cv.vision.calibration import from_photos as from_photos
from granny_cv.vision.drawing import draw as draw
from granny_cv.vision.reader import Reader as Reader
from granny_cv.watcher import Settled as Settled
from granny_cv.watcher import Throw as Throw
from granny_cv.watcher import Watcher as Watcher

__version__: str
