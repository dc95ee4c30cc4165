namespace Octway
{
    /// <summary>The shape of a map's cells. Hexagons keep the editor's columns and rows.</summary>
    public enum GridShape
    {
        Square,
        /// <summary>These rows lie half a cell further toward +x.</summary>
        HexOddRows,
        HexEvenRows,
        /// <summary>These columns lie half a cell further toward +y.</summary>
        HexOddColumns,
        HexEvenColumns,
    }
}
