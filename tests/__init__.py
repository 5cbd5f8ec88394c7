import os

os.environ["GRANNY_CV_COMMAND"] = "granny-cv"  # so that remedies read the same, whatever is on the PATH
