<?xml version="1.0" encoding="UTF-8"?>
<root versionMajor="1" versionMinor="6">
  <kernel name="<{ p.name() }>" language="ip_c" vlnv="<{ Project::VENDOR }>:<{ Project::LIBRARY }>:<{ p.name() }>:1.0"
          attributes="" preferredWorkGroupSizeMultiple="0" workGroupSize="1" interrupt="true" hwControlProtocol="ap_ctrl_hs">
    <ports>
      <port name="s_axi_control" mode="slave" range="<{ "{:#x}"|format(registers::SPACE_BYTES) }>" dataWidth="32" portType="addressable" base="0x0"/>
<%- for master in p.masters() %>
      <port name="<{ master }>" mode="master" range="0xFFFFFFFFFFFFFFFF" dataWidth="<{ p.interface.axi_width }>" portType="addressable" base="0x0"/>
<%- endfor %>
    </ports>
    <args>
<%- for argument in p.interface.arguments %>
      <arg name="<{ argument.name }>" id="<{ loop.index0 }>" offset="<{ "{:#05x}"|format(argument.offset) }>"
<%- match argument.kind %>
<%- when ArgumentKind::Pointer { port } %> addressQualifier="1" port="<{ p.masters()[*port] }>" type="void*"
<%- when ArgumentKind::Scalar { bits: _ } %> addressQualifier="0" port="s_axi_control" type="unsigned int"
<%- endmatch %> size="0x<{ argument.kind.bytes() }>" hostOffset="0x0" hostSize="0x<{ argument.kind.bytes() }>"/>
<%- endfor %>
    </args>
  </kernel>
</root>
