# Files in which a new file must be listed before it is built, and from which a deleted one must be taken.
#
# files    The files that need an entry. `except` takes some out.
# in       Where the list may lie, from the file's folder; the first that fits counts. {folder} is that folder's name.
# above    Look from each folder above it too.
# entry    A regular expression for a file's entry. {name} is its name, and {stem} that without its extension.
# always   Every such file needs one. Otherwise a list counts only if it names the file's neighbours, since many
#          projects take in whole folders.
- files: ["*.rs"]
  except: [lib.rs, main.rs, build.rs, "**/src/bin/*.rs"]
  in: [mod.rs, "../{folder}.rs", lib.rs, main.rs]
  entry: '\bmod\s+(?:r#)?{stem}\s*;'
  always: true
- files: ["*.{swift,m,mm,h,c,cpp,metal,xib,storyboard}"]
  in: ["*.xcodeproj/project.pbxproj"]
  above: true
  entry: '\bpath = "?(?:[^";]*/)?{name}"?;'
- files: ["*.{cs,vb,fs,fsi,xaml,resx,c,cc,cpp,h,hpp}"]
  in: ["*.{csproj,vbproj,fsproj,vcxproj,projitems}"]
  above: true
  entry: '\bInclude="(?:[^"]*[\\/])?{name}"'
- files: ["*.{c,cc,cpp,cxx,cu,h,hh,hpp,m,mm,f90}"]
  in: [CMakeLists.txt]
  above: true
  entry: '^[^#\n]*(?<![\w.-]){name}(?![\w.-])'
