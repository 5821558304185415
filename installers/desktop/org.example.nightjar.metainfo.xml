<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.example.nightjar</id>
  <name>Nightjar</name>
  <summary>Plan and run nightly data jobs</summary>
  <!-- AppStream demands a permissive licence for this one file. The program has none, hence no project_license. -->
  <metadata_license>FSFAP</metadata_license>
  <developer_name>Nightjar developers</developer_name>
  <!-- AppStream demands a homepage too. The project has none, so this is a reserved name. -->
  <url type="homepage">https://nightjar.example.org/</url>
  <description>
    <p>
      Point Nightjar at a folder of scripts. It finds their graph from the tables that each reads and writes, ranks the
      jobs by how much people use their results, and plans the night so that those come first.
    </p>
    <p>It runs the night on this machine, over SSH or on Slurm, and shows each job, its log and the load of the hosts.</p>
  </description>
  <launchable type="desktop-id">nightjar.desktop</launchable>
  <provides>
    <binary>nightjar-desktop</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
