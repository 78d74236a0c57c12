<?xml version="1.0" encoding="UTF-8"?>
<!-- For mig_7series: two DDR3-1333 modules with ECC, each behind a 512-bit AXI port. The block design buffers the clocks. -->
<Project NoOfControllers="2" DDR3Count="2" DDR2Count="0" RLDIICount="0" QDRIIPCount="0">
  <ModuleName><{ p.name() }>_card_memory_0</ModuleName>
  <dci_inouts_inputs>1</dci_inouts_inputs>
  <dci_inputs>1</dci_inputs>
  <Debug_En>OFF</Debug_En>
  <DataDepth_En>1024</DataDepth_En>
  <LowPower_En>ON</LowPower_En>
  <XADC_En>Enabled</XADC_En>
  <TargetFPGA>xc7vx690t-ffg1157/-2</TargetFPGA>
  <Version>2.2</Version>
  <SystemClock>No Buffer</SystemClock>
  <ReferenceClock>No Buffer</ReferenceClock>
  <SysResetPolarity>ACTIVE HIGH</SysResetPolarity>
  <BankSelectionFlag>FALSE</BankSelectionFlag>
  <InternalVref>0</InternalVref>
  <dci_hr_inouts_inputs>50 Ohms</dci_hr_inouts_inputs>
  <dci_cascade>0</dci_cascade>
<%- for group in card.groups() if card.is_in_project(group) %>
<%- let channel = loop.index0 %>
  <Controller number="<{ channel }>">
    <MemoryDevice>DDR3_SDRAM/SODIMMs/MT18KSF1G72HZ-1G6</MemoryDevice>
    <TimePeriod>1500</TimePeriod>
    <VccAuxIO>1.8V</VccAuxIO>
    <PHYRatio>4:1</PHYRatio>
    <InputClkFreq>400</InputClkFreq>
    <UIExtraClocks>0</UIExtraClocks>
<%- for output in 0..5 %>
    <MMCMClkOut<{ output }>>1</MMCMClkOut<{ output }>>
<%- endfor %>
    <DataWidth>72</DataWidth>
    <DeepMemory>2</DeepMemory>
    <DataMask>0</DataMask>
    <ECC>Enabled</ECC>
    <Ordering>Normal</Ordering>
    <CustomPart>FALSE</CustomPart>
    <NewPartName></NewPartName>
    <RowAddress>16</RowAddress>
    <ColAddress>10</ColAddress>
    <BankAddress>3</BankAddress>
    <MemoryVoltage>1.5V</MemoryVoltage>
    <C<{ channel }>_MEM_SIZE><{ p.board.memory.channel_bytes() }></C<{ channel }>_MEM_SIZE>
    <UserMemoryAddressMap>BANK_ROW_COLUMN</UserMemoryAddressMap>
    <PinSelection>
<%- for (name, port) in group.ports %>
<%- for (bit, pin) in port.bits(name) %>
      <Pin name="<{ bit["c0_".len()..] }>" PADName="<{ pin }>" IOSTANDARD="<{ port.properties["IOSTANDARD"] }>" VCCAUX_IO="NORMAL" SLEW="" IN_TERM=""/>
<%- endfor %>
<%- endfor %>
    </PinSelection>
<%- if loop.first %>
    <System_Control>
<%- for signal in ["sys_rst", "init_calib_complete", "tg_compare_error"] %>
      <Pin name="<{ signal }>" PADName="No connect" Bank="Select Bank"/>
<%- endfor %>
    </System_Control>
<%- endif %>
    <TimingParameters>
      <Parameters tcke="5" tfaw="32" tras="35" trcd="13.75" trefi="7.8" trfc="260" trp="13.75" trrd="6" trtp="7.5" twtr="7.5"/>
    </TimingParameters>
    <mrBurstLength name="Burst Length">8 - Fixed</mrBurstLength>
    <mrBurstType name="Read Burst Type and Length">Sequential</mrBurstType>
    <mrCasLatency name="CAS Latency">9</mrCasLatency>
    <mrMode name="Mode">Normal</mrMode>
    <mrDllReset name="DLL Reset">No</mrDllReset>
    <mrPdMode name="DLL control for precharge PD">Slow Exit</mrPdMode>
    <emrDllEnable name="DLL Enable">Enable</emrDllEnable>
    <emrOutputDriveStrength name="Output Driver Impedance Control">RZQ/7</emrOutputDriveStrength>
    <emrMirrorSelection name="Address Mirroring">Disable</emrMirrorSelection>
    <emrRTT name="RTT (nominal) - On Die Termination (ODT)">RZQ/6</emrRTT>
    <emrPosted name="Additive Latency (AL)">0</emrPosted>
    <emrOCD name="Write Leveling Enable">Disabled</emrOCD>
    <emrDQS name="TDQS enable">Enabled</emrDQS>
    <emrRDQS name="Qoff">Output Buffer Enabled</emrRDQS>
    <mr2PartialArraySelfRefresh name="Partial-Array Self Refresh">Full Array</mr2PartialArraySelfRefresh>
    <mr2CasWriteLatency name="CAS write latency">7</mr2CasWriteLatency>
    <mr2AutoSelfRefresh name="Auto Self Refresh">Enabled</mr2AutoSelfRefresh>
    <mr2SelfRefreshTempRange name="High Temparature Self Refresh Rate">Normal</mr2SelfRefreshTempRange>
    <mr2RTTWR name="RTT_WR - Dynamic On Die Termination (ODT)">Dynamic ODT off</mr2RTTWR>
    <PortInterface>AXI</PortInterface>
    <AXIParameters>
<%- for (key, value) in [("C_RD_WR_ARB_ALGORITHM", "RD_PRI_REG"), ("S_AXI_ADDR_WIDTH", "33"), ("S_AXI_DATA_WIDTH", "512"), ("S_AXI_ID_WIDTH", "3"), ("S_AXI_SUPPORTS_NARROW_BURST", "1")] %>
      <C<{ channel }>_<{ key }>><{ value }></C<{ channel }>_<{ key }>>
<%- endfor %>
    </AXIParameters>
  </Controller>
<%- endfor %>
</Project>
