@echo off
setlocal
title Granny's Referee
cd /d "%~dp0"
if not exist scripts\run.py (
    echo Unpack the whole ZIP file first: right-click it and choose Extract All.
    goto failed
)
rem For remedies that name a command. This one works from any folder.
set GRANNY_CV_COMMAND="%~dp0.venv\Scripts\granny-cv.exe"
rem Any Python can start scripts\run.py. The Microsoft Store's stand-in for one fails this test.
set "START=py -3"
%START% -c "import sys; sys.exit(sys.version_info < (3, 7))" >nul 2>&1
if not errorlevel 1 goto start
set "START=python"
%START% -c "import sys; sys.exit(sys.version_info < (3, 7))" >nul 2>&1
if not errorlevel 1 goto start

rem Not in this folder, which is often in OneDrive: that refuses uv's links.
set "UV_UNMANAGED_INSTALL=%LOCALAPPDATA%\granny-cv-tools"
set "UV_LINK_MODE=copy"
set "UV_PYTHON_INSTALL_DIR=%UV_UNMANAGED_INSTALL%\python"
rem Without --isolated, uv would run from .venv, which run.py may delete and make anew.
set START="%UV_UNMANAGED_INSTALL%\uv.exe" run --no-project --isolated --python cpython-3.12-windows-x86_64
if exist "%UV_UNMANAGED_INSTALL%\uv.exe" goto start
echo This computer has no Python, so I am fetching one.
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
if exist "%UV_UNMANAGED_INSTALL%\uv.exe" goto start
echo The download failed. Check the internet connection, then try again.
goto failed

:start
%START% scripts\run.py %*
if not errorlevel 1 exit /b 0
:failed
pause
exit /b 1
