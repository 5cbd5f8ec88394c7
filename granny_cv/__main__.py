from granny_cv.cli import main

main()
