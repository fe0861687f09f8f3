; An installer for one user, which needs no administrator. wrap.py defines Version and Folder.

[Setup]
AppId=org.tourcast.TourCast
AppName=TourCast
AppVersion={#Version}
VersionInfoVersion={#Version}
PrivilegesRequired=lowest
DefaultDirName={autopf}\TourCast
DisableProgramGroupPage=yes
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0.17763
ChangesAssociations=yes
SetupIconFile={#Folder}\build\tourcast\made\tourcast.ico
UninstallDisplayIcon={app}\TourCast.exe
WizardStyle=modern
SolidCompression=yes

[Tasks]
Name: desktopicon; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
; An older version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"; Check: IsUpgrade

[Files]
Source: "{#Folder}\dist\tourcast\*"; DestDir: "{app}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{autoprograms}\TourCast"; Filename: "{app}\TourCast.exe"
Name: "{autodesktop}\TourCast"; Filename: "{app}\TourCast.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\.tourcast"; ValueType: string; ValueData: "TourCast.Project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\TourCast.Project"; ValueType: string; ValueData: "TourCast project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\TourCast.Project\DefaultIcon"; ValueType: string; ValueData: "{app}\TourCast.exe,0"
Root: HKA; Subkey: "Software\Classes\TourCast.Project\shell\open\command"; ValueType: string; ValueData: """{app}\TourCast.exe"" ""%1"""

[Run]
Filename: "{app}\TourCast.exe"; Description: "{cm:LaunchProgram,TourCast}"; Flags: nowait postinstall skipifsilent

[Code]
function IsUpgrade: Boolean;
begin
  Result := FileExists(ExpandConstant('{app}\TourCast.exe'));
end;
