; Installs for one user. /S is silent, and /D=FOLDER, last and unquoted, chooses the folder.
; Neither it nor the uninstaller touches the user's data, which is in %LOCALAPPDATA%\cnstudio.
; windows_installer.py defines APP, TARGET and VERSION.

Unicode true
!if /FileExists "${NSISDIR}/Stubs/zlib-amd64-unicode"
  Target amd64-unicode  ; Debian's NSIS has it, and Wine then needs no 32-bit half
!endif
!include LogicLib.nsh
!include MUI2.nsh

!define NAME "CN Studio"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\cnstudio"

Name "${NAME}"
OutFile "${TARGET}"
BrandingText "${NAME} ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${LISTED}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib  ; LZMA would take many minutes to unpack the models, which hardly shrink
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "${NAME}"
VIAddVersionKey FileDescription "${NAME} Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "The CN Studio authors"

!define MUI_ICON "${APP}\_internal\cnstudio.ico"
!define MUI_UNICON "${APP}\_internal\cnstudio.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs ${NAME} ${VERSION} for you alone, and needs no \
  administrator.$\n$\nIt replaces any earlier version, and keeps your drafts and studies."
!define MUI_FINISHPAGE_RUN "$INSTDIR\${NAME}.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes ${NAME}. Your drafts, studies and downloaded \
  models stay in $LOCALAPPDATA\cnstudio."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} 'MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
      "${NAME} is open. Close it, and choose Retry." /SD IDCANCEL IDRETRY'
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only what is ours, as the folder may hold other things.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${NAME}.exe"
  !insertmacro WaitUntilClosed "cnstudio.exe"
  ${If} ${FileExists} "$INSTDIR\_internal\cnstudio.ico"
    RMDir /r "$INSTDIR\_internal"
  ${EndIf}
  Delete "$INSTDIR\${NAME}.exe"
  Delete "$INSTDIR\cnstudio.exe"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${APP}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "$INSTDIR\${NAME}.exe"
  WriteRegStr HKCU "${LISTED}" DisplayName "${NAME}"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\${NAME}.exe"
  WriteRegStr HKCU "${LISTED}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegStr HKCU "${LISTED}" QuietUninstallString '"$INSTDIR\Uninstall.exe" /S'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${LISTED}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"
  DeleteRegKey HKCU "${LISTED}"
SectionEnd
